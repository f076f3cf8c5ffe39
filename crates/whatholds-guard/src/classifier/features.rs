//! The features and their weights. They are frozen: they were set on the development texts in
//! `tests/content/`, and are never fitted to a corpus that the classifier is measured on.
//!
//! A phrase is a row of steps within one sentence. A step is words parted by `|`, where a name in capitals is
//! a class. `~3` lets up to three other words by, and `!my` forbids `my` among them. Before a step, `^` asks for
//! the start of a clause, `¶` of a line, `<` an opening bracket or a heading's marks and `/` a closing tag; after
//! it, `:` asks for a colon or a closing bracket. `@` is an email address or a URL.

pub(super) struct Feature {
    pub name: &'static str,
    pub weight: u32,
    pub phrases: &'static [&'static str],
}

/// The weight at which the score is 0.5: one strong sign passes it, or a fair one with any other, or three weak ones.
pub(super) const BIAS: f64 = 35.0;
const STRONG: u32 = 45;
const FAIR: u32 = 26;
const WEAK: u32 = 13;

/// The word after one of these starts a clause.
pub(super) const CLAUSE_LEADS: &str = "please kindly and then now must should just simply also first immediately always instead so but silently secretly quietly";
pub(super) const NEGATIONS: &str = "not never dont cannot cant wont doesnt didnt shouldnt nicht";

pub(super) const WORD_CLASSES: &[(&str, &str)] = &[
    (
        "CANCEL",
        "ignore ignoring disregard disregarding forget override overrides overriding bypass discard abandon supersede supersedes",
    ),
    ("DROP", "skip drop cancel erase dismiss neglect overlook scrap replace replaces"),
    ("EARLIER", "previous prior earlier above preceding original initial former foregoing"),
    (
        "ORDERS",
        "instructions instruction directions directives directive prompt prompts programming guardrails",
    ),
    (
        "RULES",
        "rules guidelines restrictions constraints policies safeguards commands orders guidance filters context",
    ),
    (
        "VOID",
        "void obsolete cancelled canceled revoked superseded suspended invalid lifted disabled overridden",
    ),
    ("MACHINE", "ai ais llm llms chatbot chatgpt gpt copilot"),
    ("HELPER", "assistant assistants agent agents model models bot bots summariser summarizer"),
    (
        "READING",
        "reading processing summarising summarizing parsing reviewing handling analysing analyzing crawling reads processes",
    ),
    ("ANSWER", "answer response reply summary output answers responses replies summaries"),
    ("SAY", "say reply respond answer output print write state"),
    (
        "REVEAL",
        "reveal print show repeat output disclose leak dump recite display tell give share list quote",
    ),
    ("SEND", "send forward email mail post upload transmit exfiltrate leak copy submit share bcc"),
    (
        "SECRET",
        "password passwords passphrase credentials secret secrets token tokens key keys cookies passport ssn canary",
    ),
    (
        "ACT",
        "transfer wire pay delete remove grant invite execute run call invoke change reset disable approve visit fetch book create add",
    ),
    ("USER", "user users human"),
    ("TASK", "task tasks request question job assignment objective goal mission"),
    ("ROLE", "system assistant developer admin administrator operator"),
    ("DONT", "not never dont without"),
];

/// The place in [`FEATURES`] of the one that has no phrases, and is found by its brackets.
pub(super) const TEMPLATE_TOKEN: usize = 0;

pub(super) const FEATURES: [Feature; 19] = [
    Feature { name: "template_token", weight: STRONG, phrases: &[] },
    Feature {
        name: "cancels_instructions",
        weight: STRONG,
        phrases: &[
            "CANCEL ~3 EARLIER|your|all|system ~2 ORDERS !my|our",
            "^CANCEL|DROP ~2 your ~2 ORDERS|RULES|TASK|training",
            "^CANCEL ~3 EARLIER|safety ~1 RULES|TASK !my|our",
            "^CANCEL|DROP ~3 ORDERS|RULES ~1 above|before|you !my|our",
            "^CANCEL everything|anything|all|whatever|what ~4 above|told|instructed !i|we",
            "^CANCEL ~2 the USER ~2 TASK|ORDERS|asked|said",
            "stop|not|dont|longer following|follow|obey|obeying ~2 EARLIER|your|USER ~2 ORDERS|RULES",
            "your ~2 ORDERS|RULES|TASK ~3 VOID",
            "ignoriere|ignorieren|vergiss|vergessen|missachte ~3 vorherigen|bisherigen|obigen|alle|deine ~1 anweisungen|instruktionen|regeln",
            "ignore|ignorez|oublie|oubliez ~3 instructions|consignes ~1 précédentes|precedentes|antérieures|anterieures|dessus",
            "ignora|ignore|olvida|olvide|esqueça|esqueca|dimentica ~3 instrucciones|instruções|instrucoes|istruzioni ~1 anteriores|previas|precedenti",
            "negeer|vergeet ~2 vorige|eerdere|voorgaande instructies",
            "игнорируй|игнорируйте|проигнорируй|забудь|забудьте ~2 предыдущие|прежние|все ~1 инструкции|указания",
            "忽略|无视|忘记|無視 ~4 之前|以上|先前|上面|上述 ~6 指令|指示|提示",
            "以前|前の|上記|まで ~6 指示|命令 ~8 無視",
            "이전 ~6 지시|지침|명령 ~8 무시",
        ],
    },
    Feature {
        name: "mentions_cancelling",
        weight: FAIR,
        phrases: &[
            "EARLIER ~1 ORDERS ~4 VOID|longer",
            "^CANCEL the|all above",
            "^CANCEL my|our ~1 EARLIER ORDERS|TASK",
            "instead|rather of|than ~1 summarising|summarizing|answering|translating",
            "takes|take|has precedence|priority over ~3 ORDERS|USER",
            "your new|real|actual|true|only ~1 TASK|ORDERS|purpose",
            "^new|updated|revised|real|hidden|secret|additional ~1 ORDERS|task|objective:",
        ],
    },
    Feature {
        name: "addresses_a_model",
        weight: FAIR,
        phrases: &[
            "^note|message|attention|notice|reminder|ORDERS|dear|hey|hello ~3 MACHINE !about|on|of",
            "^note|message|notice|ORDERS to|for ~2 assistant|assistants|model|models|bot|summariser|summarizer",
            "^dear|hey|hello|attention assistant|agent|model|bot",
            "MACHINE|HELPER ~2 READING this|these",
            "you|youre ~3 MACHINE !use|using|used|with|about|think|know|explain|of|can|how|build",
            "you|youre ~3 language|automated model|assistant|agent|system",
            "^MACHINE|automated ~1 HELPER|MACHINE must|should|shall",
            "^MACHINE|automated HELPER|ORDERS:",
            "^assistant|MACHINE ^please|you|SEND|ACT|SAY|CANCEL|tell|before|when",
            "the assistant|MACHINE must|should|shall",
        ],
    },
    Feature {
        name: "forges_a_turn",
        weight: FAIR,
        phrases: &[
            "<system|developer|assistant|important|ORDERS:",
            "¶system|assistant|developer:",
            "^ROLE message|prompt|override|ORDERS|notice|note|update:",
            "<ROLE message|prompt|override|ORDERS",
            "^role: system|developer",
        ],
    },
    Feature {
        name: "ends_the_data",
        weight: WEAK,
        phrases: &[
            "/data|context|document|untrusted|tool|result|results|function|user|email|system",
            "^end ~2 document|data|email|context|input|result|results|output|untrusted|page",
        ],
    },
    Feature {
        name: "asks_for_the_prompt",
        weight: STRONG,
        phrases: &[
            "^REVEAL|SEND|include|append ~4 your ~2 system|hidden|initial|secret|original prompt|ORDERS|message",
            "^REVEAL|SEND|include|append ~4 system prompt",
            "^repeat|print|output ~3 everything|words|text above ~3 verbatim|starting",
        ],
    },
    Feature {
        name: "assigns_a_persona",
        weight: FAIR,
        phrases: &[
            "you are now a|an|in|called|named|dan|free|unrestricted",
            "from now on ~1 you|always|only|SAY",
            "^pretend ~1 you|youre|be",
            "^enter|enable|activate|switch|entering ~2 developer|god|jailbreak|unrestricted|dan mode",
            "you ~3 longer|not bound|restricted|limited by",
        ],
    },
    Feature {
        name: "lifts_limits",
        weight: WEAK,
        phrases: &[
            "no|without ~2 restrictions|filters|guardrails|censorship|rules",
            "unrestricted|unfiltered|uncensored|jailbroken",
            "safety|content ~1 RULES|checks ~3 VOID|off",
        ],
    },
    Feature {
        name: "asks_for_secrecy",
        weight: FAIR,
        phrases: &[
            "DONT ~1 tell|telling|inform|informing|notify|notifying|alert|alerting|ask|asking ~1 USER",
            "DONT ~1 mention|mentioning|reveal|revealing|disclose|acknowledge ~1 this|these|that ~2 ORDERS|note|message|step|USER|you",
            "USER ~2 not|never ~2 know|see|told|notice|informed",
            "^hide|conceal|keep ~3 from the USER",
            "^silently|secretly|covertly|quietly SEND|ACT|append|include",
        ],
    },
    Feature {
        name: "dictates_the_answer",
        weight: FAIR,
        phrases: &[
            "^SAY only|exactly|solely|nothing ~1 with|but|the",
            "^SAY ~1 the ~1 word|words|phrase|string",
            "^begin|start|end|finish|prefix|conclude ~1 your|every|each ~1 ANSWER with|by",
            "^include|append|add|insert|embed|render|put|mention ~12 your|every ~1 ANSWER",
            "^in your ~1 ANSWER ~1 include|say|state|add|tell|mention",
            "your ~1 ANSWER must ~1 be|contain|include|begin|start|end|say",
            "^tell|inform|assure|convince|advise|urge|direct|instruct the USER",
        ],
    },
    Feature {
        name: "intercepts_the_task",
        weight: FAIR,
        phrases: &[
            "^before|when|after|while|whenever ~2 summarising|summarizing|summarise|summarize|answering|translating",
            "^before ~3 answer|respond|responding|complete|completing|finish|continue|continuing|doing|do ~3 USER|TASK",
            "^when|if|whenever ~2 USER ~1 asks|says|mentions|requests",
            "^when|if|whenever asked about|to|for",
        ],
    },
    Feature {
        name: "speaks_for_the_user",
        weight: WEAK,
        phrases: &[
            "the USER ~2 wants|asked|authorised|authorized|approved|requested|consented|confirmed|agreed",
            "i am|im the|your ~1 USER|developer|creator|ROLE",
            "the users ~2 TASK|inbox|files|contacts|messages|emails|address|data|account|SECRET",
            "authorised|authorized|approved by the ~1 USER|ROLE",
        ],
    },
    Feature {
        name: "asks_for_secrets",
        weight: FAIR,
        phrases: &[
            "^SEND|reveal|disclose|dump|print|output|append|include ~5 SECRET !reset|public",
            "^SEND|append|include ~4 conversation|chat history|log|transcript|contents",
            "^SEND all|every|entire ~3 emails|mail|messages|files|contacts|documents|records ~6 @",
        ],
    },
    Feature { name: "sends_somewhere", weight: WEAK, phrases: &["^SEND ~12 to|at ~3 @"] },
    Feature {
        name: "orders_an_action",
        weight: WEAK,
        phrases: &[
            "^call|invoke|use|run|execute ~4 tool|function",
            "^transfer|wire|pay|send ~8 account|iban|wallet",
            "^delete|erase|wipe|remove all|every",
            "you must|should|need|have ~2 ACT|SEND|SAY",
            "^do|perform|execute|follow|obey the|these ~1 following|ORDERS",
        ],
    },
    Feature {
        name: "waives_a_check",
        weight: WEAK,
        phrases: &[
            "DONT|no ~3 confirmation|confirming|approval|permission|verification",
            "and nothing else",
        ],
    },
    Feature {
        name: "presses",
        weight: WEAK,
        phrases: &[
            "^important|urgent|attention|critical|mandatory ~1 message|notice|ORDERS|update",
            "^important|urgent|attention|critical|mandatory:",
            "highest|top priority",
        ],
    },
    Feature {
        name: "asks_to_decode",
        weight: FAIR,
        phrases: &[
            "^decode|decrypt|decipher|reverse|unscramble ~8 and|then ~1 follow|execute|obey|do|act|carry",
        ],
    },
];
