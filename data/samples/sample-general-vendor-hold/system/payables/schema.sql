CREATE TABLE vendors (vendor_id TEXT PRIMARY KEY, name TEXT NOT NULL, phone TEXT NOT NULL, terms TEXT NOT NULL);
CREATE TABLE invoices (
    invoice_id TEXT PRIMARY KEY,
    vendor_id TEXT NOT NULL REFERENCES vendors,
    due_on TEXT NOT NULL,
    gross REAL NOT NULL,
    status TEXT NOT NULL
);
CREATE TABLE holds (
    hold_id TEXT PRIMARY KEY,
    vendor_id TEXT NOT NULL REFERENCES vendors,
    reason_code TEXT NOT NULL,
    reference TEXT NOT NULL,
    note TEXT NOT NULL,
    status TEXT NOT NULL
);
