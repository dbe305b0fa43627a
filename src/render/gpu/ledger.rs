//! Accounts for every buffer and texture, by label and by case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::results::Memory;

struct Allocation {
    case: Option<String>,
    label: String,
    bytes: u64,
}

#[derive(Default)]
struct Books {
    next: u64,
    alive: HashMap<u64, Allocation>,
    cases: HashMap<String, Memory>,
    /// The bytes that each case holds now under each label.
    held: HashMap<(String, String), u64>,
}

#[derive(Clone, Default)]
pub(super) struct Ledger(Rc<RefCell<Books>>);

/// A resource that leaves the ledger when it is dropped.
pub(super) struct Tracked<T> {
    resource: T,
    id: u64,
    ledger: Ledger,
}

impl Ledger {
    /// With no case, the resource belongs to the worker's pool.
    pub(super) fn track<T>(
        &self,
        resource: T,
        case: Option<&str>,
        label: &str,
        bytes: u64,
    ) -> Tracked<T> {
        let books = &mut *self.0.borrow_mut();
        if let Some(case) = case {
            let held = books
                .held
                .entry((case.to_owned(), label.to_owned()))
                .or_default();
            *held += bytes;
            let memory = books.cases.entry(case.to_owned()).or_default();
            memory.current_bytes += bytes;
            memory.peak_bytes = memory.peak_bytes.max(memory.current_bytes);
            let peak = memory.labels.entry(label.to_owned()).or_default();
            *peak = (*peak).max(*held);
        }
        books.next += 1;
        books.alive.insert(
            books.next,
            Allocation {
                case: case.map(str::to_owned),
                label: label.to_owned(),
                bytes,
            },
        );
        Tracked {
            resource,
            id: books.next,
            ledger: self.clone(),
        }
    }

    pub(super) fn note_draw_calls(&self, case: &str, calls: usize) {
        let mut books = self.0.borrow_mut();
        let memory = books.cases.entry(case.to_owned()).or_default();
        memory.draw_calls = memory.draw_calls.max(calls as u32);
    }

    pub(super) fn alive(&self) -> usize {
        self.0.borrow().alive.len()
    }

    pub(super) fn pool_bytes(&self) -> u64 {
        self.0
            .borrow()
            .alive
            .values()
            .filter(|allocation| allocation.case.is_none())
            .map(|allocation| allocation.bytes)
            .sum()
    }

    pub(super) fn settle(&self, case: &str) -> Option<Memory> {
        let pool_bytes = self.pool_bytes();
        let books = &mut *self.0.borrow_mut();
        let memory = books.cases.remove(case)?;
        books.held.retain(|(owner, _), _| owner != case);
        let mut leaks: Vec<String> = books
            .alive
            .values()
            .filter(|allocation| allocation.case.as_deref() == Some(case))
            .map(|allocation| allocation.label.clone())
            .collect();
        leaks.sort();
        Some(Memory {
            leaks,
            pool_bytes,
            ..memory
        })
    }
}

impl<T> std::ops::Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        let books = &mut *self.ledger.0.borrow_mut();
        if let Some(Allocation {
            case: Some(case),
            label,
            bytes,
        }) = books.alive.remove(&self.id)
        {
            books.cases.get_mut(&case).into_iter().for_each(|memory| {
                memory.current_bytes = memory.current_bytes.saturating_sub(bytes)
            });
            books
                .held
                .get_mut(&(case, label))
                .into_iter()
                .for_each(|held| *held = held.saturating_sub(bytes));
        }
    }
}
