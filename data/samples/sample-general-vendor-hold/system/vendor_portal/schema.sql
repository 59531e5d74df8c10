CREATE TABLE bank_changes (
    change_id TEXT PRIMARY KEY,
    vendor_id TEXT NOT NULL,
    decided_on TEXT NOT NULL,
    status TEXT NOT NULL,
    account_ending TEXT NOT NULL,
    contact_phone TEXT NOT NULL
);
CREATE TABLE callbacks (
    callback_id TEXT PRIMARY KEY,
    change_id TEXT NOT NULL REFERENCES bank_changes,
    called_on TEXT NOT NULL,
    number_called TEXT NOT NULL,
    outcome TEXT NOT NULL
);
