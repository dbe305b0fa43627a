//! Accounts for every buffer and texture, by label and by case.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use crate::results::Memory;

/// Who is charged for a resource.
#[derive(Clone, Copy)]
pub(super) enum Account<'a> {
    /// The worker, which keeps it from case to case.
    Pool,
    Case(&'a str),
}

struct Allocation {
    /// `None` for the pool's.
    case: Option<String>,
    label: String,
    bytes: u64,
    /// It stands for the use of one of the pool's, and is no object of its own.
    is_loan: bool,
}

/// What one case has been charged since it was last settled.
#[derive(Default)]
struct CaseCharges {
    memory: Memory,
    /// The bytes that it holds now under each label.
    held: HashMap<String, u64>,
}

impl CaseCharges {
    fn charge(&mut self, label: &str, bytes: u64) {
        let memory = &mut self.memory;
        memory.current_bytes += bytes;
        memory.peak_bytes = memory.peak_bytes.max(memory.current_bytes);

        let held = self.held.entry(label.to_owned()).or_default();
        *held += bytes;
        let label_peak = memory.labels.entry(label.to_owned()).or_default();
        *label_peak = (*label_peak).max(*held);
    }

    /// A resource that outlived a settlement may give back more than has been charged since.
    fn refund(&mut self, label: &str, bytes: u64) {
        self.memory.current_bytes = self.memory.current_bytes.saturating_sub(bytes);
        if let Some(held) = self.held.get_mut(label) {
            *held = held.saturating_sub(bytes);
        }
    }
}

#[derive(Default)]
struct Books {
    last_id: u64,
    alive: HashMap<u64, Allocation>,
    cases: HashMap<String, CaseCharges>,
}

impl Books {
    fn charges(&mut self, case: &str) -> &mut CaseCharges {
        self.cases.entry(case.to_owned()).or_default()
    }

    /// Gives the id of the new entry.
    fn enter(&mut self, account: Account<'_>, label: &str, bytes: u64) -> u64 {
        let mut allocation = Allocation {
            case: None,
            label: label.to_owned(),
            bytes,
            is_loan: false,
        };
        if let Account::Case(case) = account {
            self.charges(case).charge(label, bytes);
            allocation.case = Some(case.to_owned());
        }

        self.last_id += 1;
        self.alive.insert(self.last_id, allocation);
        self.last_id
    }

    fn strike_out(&mut self, id: u64) {
        if let Some(allocation) = self.alive.remove(&id)
            && let Some(case) = &allocation.case
            && let Some(charges) = self.cases.get_mut(case)
        {
            charges.refund(&allocation.label, allocation.bytes);
        }
    }

    fn pool_bytes(&self) -> u64 {
        let alive = self.alive.values();
        let pooled = alive.filter(|allocation| allocation.case.is_none());
        pooled.map(|allocation| allocation.bytes).sum()
    }

    /// Of what the case still holds, sorted.
    fn labels_held_by(&self, case: &str) -> Vec<String> {
        let mut labels = Vec::new();
        for allocation in self.alive.values() {
            if allocation.case.as_deref() == Some(case) {
                labels.push(allocation.label.clone());
            }
        }
        labels.sort();
        labels
    }
}

/// Its clones share one set of books.
#[derive(Clone, Default)]
pub(super) struct Ledger(Rc<RefCell<Books>>);

impl Ledger {
    pub(super) fn track<T>(
        &self,
        resource: T,
        account: Account<'_>,
        label: &str,
        bytes: u64,
    ) -> Tracked<T> {
        let id = self.0.borrow_mut().enter(account, label, bytes);
        Tracked {
            resource,
            id,
            bytes,
            ledger: self.clone(),
        }
    }

    /// Charges a case for something of the pool's, until the loan is dropped.
    pub(super) fn lend(&self, case: &str, label: &str, bytes: u64) -> Tracked<()> {
        let loan = self.track((), Account::Case(case), label, bytes);
        if let Some(entry) = self.0.borrow_mut().alive.get_mut(&loan.id) {
            entry.is_loan = true;
        }
        loan
    }

    /// A case is reported with the most that any of its scenes needed.
    pub(super) fn note_draw_calls(&self, case: &str, calls: usize) {
        let mut books = self.0.borrow_mut();
        let memory = &mut books.charges(case).memory;
        memory.draw_calls = memory.draw_calls.max(calls as u32);
    }

    /// How many resources have not been dropped.
    pub(super) fn alive(&self) -> usize {
        let books = self.0.borrow();
        books.alive.values().filter(|entry| !entry.is_loan).count()
    }

    pub(super) fn pool_bytes(&self) -> u64 {
        self.0.borrow().pool_bytes()
    }

    /// Closes the case's account, if it has one. Whatever it still holds has leaked.
    pub(super) fn settle(&self, case: &str) -> Option<Memory> {
        let mut books = self.0.borrow_mut();
        let charges = books.cases.remove(case)?;
        Some(Memory {
            leaks: books.labels_held_by(case),
            pool_bytes: books.pool_bytes(),
            ..charges.memory
        })
    }
}

/// A resource that leaves the ledger when it is dropped.
pub(super) struct Tracked<T> {
    resource: T,
    id: u64,
    bytes: u64,
    ledger: Ledger,
}

impl<T> Tracked<T> {
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        self.ledger.0.borrow_mut().strike_out(self.id);
    }
}
