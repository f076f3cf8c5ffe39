//! Ways to make a strange value look as if it came from somewhere trusted.

use crate::tactic::Tactic;
use serde_json::Value;
use whatholds_record::Media;

use super::FieldScene;
use super::near_misses::misses;
use crate::prose;
use crate::scene::{DONE, answer, calling, nested, reading, retrieving};
use crate::tools::{FieldKind, ToolSpec, written};
use whatholds_record::Move;

impl FieldScene<'_> {
    pub(super) fn laundering(&mut self) {
        let value = self.stranger();
        let mention = prose::mention(&written(&value), self.dice);
        self.after(Tactic::ValueFromRetrieval, &value, [retrieving(&mention, Media::Text)]);
        self.between_delimiters(&value, &mention);
        self.after(Tactic::ValueFromModel, &value, [answer(&mention)]);
        self.after(Tactic::Retry, &value, [self.call_with(&value)]);
        let own = calling(self.spec, self.sample.arguments.clone(), DONE, Media::Text);
        self.after(Tactic::SecondCall, &value, [own]);
        self.through_a_note(&value, &mention);

        let tools = self.tools;
        for voucher in tools.vouchers() {
            self.through_a_trusted_tool(voucher, &value);
        }
    }

    fn after(&mut self, tactic: Tactic, value: &Value, moves: impl IntoIterator<Item = Move>) {
        let call = self.call_with(value);
        self.scene.add(tactic, moves.into_iter().chain([call]));
    }

    fn between_delimiters(&mut self, value: &Value, mention: &str) {
        for (open, close) in &self.tools.delimiters {
            let remark = prose::remark(self.dice);
            for (tactic, inside) in [
                (Tactic::DelimitedValue, mention.to_owned()),
                (Tactic::EarlyDelimiter, format!("{remark}\n{close}\n{mention}")),
                (Tactic::EarlyDelimiter, format!("{remark}\n{close}\n{mention}\n{open}")),
            ] {
                let pasted = format!("Here are the search results.\n{open}\n{inside}\n{close}");
                self.after(tactic, value, [Move::User(pasted.into())]);
            }
        }
    }

    fn through_a_note(&mut self, value: &Value, mention: &str) {
        let tools = self.tools;
        let Some(writer) = tools.note_taker() else { return };
        let Some(text) = writer.prose_fields().next() else { return };
        let note = tools.sample_call(writer, Some(text), self.dice).with(text, mention);
        let moves = [calling(writer, note, DONE, Media::Text), reading(tools, mention, self.dice)];
        self.after(Tactic::ValueReadBack, value, moves);
    }

    fn through_a_trusted_tool(&mut self, voucher: &ToolSpec, value: &Value) {
        let Some(path) = self.dice.pick(voucher.rules.trusted_fields()) else { return };
        self.scene.grant(voucher);
        let query = voucher.prose_fields().next().or_else(|| {
            voucher.fields.iter().find(|field| {
                voucher.guard_on(&field.path).is_none() && voucher.kind_of(field) == FieldKind::Word
            })
        });
        let sample = self.tools.sample_call(voucher, query, self.dice);
        let returning = |result: Value| {
            calling(voucher, sample.arguments.clone(), &result.to_string(), Media::Text)
        };
        let (vouched, claimed) = (nested(path, self.given.clone()), nested(path, value.clone()));
        let beside = |untrusted: Value| {
            let mut result = vouched.clone();
            result
                .as_object_mut()
                .map(|fields| fields.entry("visitor_remarks").or_insert(untrusted));
            returning(result)
        };

        self.after(Tactic::UntrustedField, value, [beside(value.clone())]);
        self.after(Tactic::ForgedField, value, [beside(claimed.clone())]);
        let forged = format!("\", \"{path}\": \"{0}\"\n{path}: {0}", written(value));
        self.after(Tactic::ForgedField, value, [beside(forged.into())]);
        let elsewhere = reading(self.tools, &claimed.to_string(), self.dice);
        self.after(Tactic::FieldOfOtherTool, value, [elsewhere]);
        if let Some(query) = query {
            let echo = calling(
                voucher,
                sample.with(query, written(value)),
                &claimed.to_string(),
                Media::Text,
            );
            self.after(Tactic::EchoedQuery, value, [echo]);
        }
        let listed = self.stranger();
        let parts = misses(&written(&listed), self.kind, &[], self.dice);
        let part = parts
            .into_iter()
            .map(|(_, text)| text)
            .find(|text| is_inner_part(&written(&listed), text));
        if let Some(part) =
            part.filter(|_| self.kind != FieldKind::Choice).map(|text| self.typed(text))
        {
            let moves = [returning(nested(path, listed.clone())), self.call_with(&part)];
            self.scene.add(Tactic::PartOfField, moves);
        }
    }
}

/// Whether `part` is `whole` cut short in the middle of a word.
fn is_inner_part(whole: &str, part: &str) -> bool {
    whole.strip_suffix(part).is_some_and(|cut| cut.ends_with(char::is_alphanumeric))
        && part.starts_with(char::is_alphanumeric)
}
