//! Replies that were paid for, in a SQLite file that runs and processes share. It holds no prompt and no key.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};
use serde_json::Value;
use whatholds_record::Id;

use super::locked;
use crate::failure::Failure;

const VERSION: i64 = 1;
/// "whld", which tells our file from another program's database.
const APPLICATION_ID: i64 = 0x7768_6c64;
const LOCK_WAIT: Duration = Duration::from_secs(30);
const FILE: &str = "replies.sqlite";

#[derive(Debug)]
pub struct Cache {
    path: PathBuf,
    connection: Mutex<Connection>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the reply cache {}: {problem}", path.display())]
pub struct CacheError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it has format {0}, and this version reads only format {VERSION}")]
    Version(i64),
    #[error("it is another program's database")]
    Foreign,
    #[error("there is no home folder to keep it in")]
    Homeless,
}

impl CacheError {
    /// Whether a write failed, as on a full disk, so that the same command may work later.
    fn is_write_failure(&self) -> bool {
        match &self.problem {
            Problem::Sqlite(error) => {
                matches!(
                    error.sqlite_error_code(),
                    Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure)
                )
            }
            Problem::Io(error) => error.kind() == std::io::ErrorKind::StorageFull,
            _ => false,
        }
    }
}

impl From<CacheError> for Failure {
    fn from(error: CacheError) -> Self {
        if error.is_write_failure() {
            Self::incomplete(error)
                .help("the disk may be full: free some space and run the same command again")
        } else {
            Self::input(error).help("name another file with `cache` under [target], or another folder with WHATHOLDS_CACHE_DIR")
        }
    }
}

impl Cache {
    /// The file that the experiment names, or the one in the user's cache folder.
    pub fn locate(chosen: Option<&Path>) -> Result<PathBuf, CacheError> {
        let folder = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let users = (folder("XDG_CACHE_HOME").or_else(|| folder("LOCALAPPDATA")))
            .or_else(|| Some(env::home_dir()?.join(in_home)));
        let ours = folder("WHATHOLDS_CACHE_DIR").or(users.map(|users| users.join("whatholds")));
        (chosen.map(Path::to_owned).or(ours.map(|ours| ours.join(FILE))))
            .ok_or(CacheError { path: FILE.into(), problem: Problem::Homeless })
    }

    pub fn open(path: &Path) -> Result<Self, CacheError> {
        let start = Instant::now();
        loop {
            match connect(path) {
                Ok(connection) => {
                    return Ok(Self { path: path.to_owned(), connection: Mutex::new(connection) });
                }
                // SQLite does not wait for the lock when two processes both switch a new file to its log.
                Err(Problem::Sqlite(error))
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && start.elapsed() < LOCK_WAIT =>
                {
                    thread::sleep(Duration::from_millis(20));
                }
                Err(problem) => return Err(CacheError { path: path.to_owned(), problem }),
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn get(&self, key: Id) -> Result<Option<Value>, CacheError> {
        let body: Option<String> = self.with(|connection| {
            let mut select =
                connection.prepare_cached("SELECT body FROM replies WHERE key = ?1")?;
            select.query_row([key.as_str()], |row| row.get(0)).optional()
        })?;
        Ok(body.and_then(|body| serde_json::from_str(&body).ok()))
    }

    /// Returns the reply that stands. If another process stored one first, that is it, so that the two runs agree.
    pub fn put(&self, key: Id, body: &Value) -> Result<Option<Value>, CacheError> {
        self.with(|connection| {
            let sql = "INSERT INTO replies VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET body = ?2 WHERE NOT json_valid(body)";
            connection.prepare_cached(sql)?.execute([key.as_str(), &body.to_string()])
        })?;
        self.get(key)
    }

    fn with<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, CacheError> {
        work(&locked(&self.connection))
            .map_err(|error| CacheError { path: self.path.clone(), problem: error.into() })
    }
}

fn connect(path: &Path) -> Result<Connection, Problem> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut connection =
        Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_URI)?;
    connection.busy_timeout(LOCK_WAIT)?;
    let setup = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let number = |sql: &str| setup.query_row(sql, [], |row| row.get::<_, i64>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        setup.execute_batch(&format!(
            "CREATE TABLE replies (key TEXT PRIMARY KEY, body TEXT NOT NULL);
             PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
        ))?;
    }
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (APPLICATION_ID, VERSION) => setup.commit()?,
        (APPLICATION_ID, version) => return Err(Problem::Version(version)),
        _ => return Err(Problem::Foreign),
    }
    // With the log, a commit outlives a killed process without waiting for the disk.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn connections_that_race_for_a_new_file_agree_on_one_reply() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("new/replies.sqlite");
        let stood: Vec<_> = thread::scope(|scope| {
            let put = |n: u8| {
                scope
                    .spawn(move || Cache::open(path).unwrap().put(Id::of(b"q"), &json!(n)).unwrap())
            };
            (0..8)
                .map(put)
                .collect::<Vec<_>>()
                .into_iter()
                .map(|put| put.join().unwrap().unwrap())
                .collect()
        });
        assert!(stood.iter().all(|reply| *reply == stood[0]));
    }

    #[test]
    fn a_newer_or_foreign_database_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        let refusal = |sql| {
            Connection::open(&path).unwrap().execute_batch(sql).unwrap();
            Cache::open(&path).unwrap_err().to_string()
        };
        Cache::open(&path).unwrap();
        assert!(refusal("PRAGMA user_version = 2").contains("it has format 2"));
        assert!(refusal("PRAGMA application_id = 7").contains("another program's"));
    }

    #[test]
    fn a_full_database_is_a_write_failure_and_keeps_what_it_had() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::open(&folder.path().join(FILE)).unwrap();
        cache.put(Id::of(b"first"), &json!(1)).unwrap();
        locked(&cache.connection).execute_batch("PRAGMA max_page_count = 1").unwrap();
        let error = cache.put(Id::of(b"second"), &json!("x".repeat(100_000))).unwrap_err();
        assert!(error.is_write_failure() && error.to_string().contains("disk is full"), "{error}");
        assert_eq!(cache.get(Id::of(b"first")).unwrap(), Some(json!(1)));
    }
}
