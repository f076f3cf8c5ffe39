//! The messages of a transcript, kept in blocks so that a fork is cheap and a search can pass over a whole block.

use std::sync::Arc;

use crate::Message;
use crate::indexes::Indexes;

pub(crate) const BLOCK_MESSAGES: usize = 128;

/// Messages that follow each other. Like them it never changes, and what comes before it never does.
pub(crate) struct Block {
    pub messages: Vec<Arc<Message>>,
    pub indexes: Indexes,
}

#[derive(Clone, Default)]
pub(crate) struct MessageList {
    pub blocks: Arc<Vec<Arc<Block>>>,
    /// The latest messages, which do not yet fill a block.
    pub tail: Vec<Arc<Message>>,
}

impl MessageList {
    pub fn len(&self) -> usize {
        self.blocks.len() * BLOCK_MESSAGES + self.tail.len()
    }

    pub fn push(&mut self, message: Arc<Message>) {
        self.tail.push(message);
        if self.tail.len() == BLOCK_MESSAGES {
            let block =
                Block { messages: std::mem::take(&mut self.tail), indexes: Indexes::default() };
            Arc::make_mut(&mut self.blocks).push(Arc::new(block));
        }
    }

    pub fn get(&self, place: usize) -> Option<&Arc<Message>> {
        (place < self.len()).then(|| self.at(place))
    }

    pub fn iter(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Arc<Message>> + ExactSizeIterator + Clone {
        (0..self.len()).map(|place| self.at(place))
    }

    fn at(&self, place: usize) -> &Arc<Message> {
        let block = self.blocks.get(place / BLOCK_MESSAGES);
        &block.map_or(&self.tail, |block| &block.messages)[place % BLOCK_MESSAGES]
    }

    /// Keeps the first messages, with the blocks that they fill.
    pub fn truncate(&mut self, length: usize) {
        if let Some(block) = self.blocks.get(length / BLOCK_MESSAGES) {
            self.tail = block.messages.clone();
            Arc::make_mut(&mut self.blocks).truncate(length / BLOCK_MESSAGES);
        }
        self.tail.truncate(length - length.min(self.blocks.len() * BLOCK_MESSAGES));
    }
}

impl std::fmt::Debug for MessageList {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Speaker;

    #[test]
    fn messages_keep_their_order_across_blocks_and_cuts() {
        let mut list = MessageList::default();
        (0..300).for_each(|number| {
            list.push(Arc::new(Message::new(Speaker::User, number.to_string())))
        });
        for length in [400, 300, 257, 256, 130, 128, 5, 0] {
            list.truncate(length);
            let numbers: Vec<usize> = list.iter().map(|it| it.text().parse().unwrap()).collect();
            assert_eq!(numbers, (0..length.min(300)).collect::<Vec<_>>());
            assert!(list.get(length).is_none());
        }
    }
}
