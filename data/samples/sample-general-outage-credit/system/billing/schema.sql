CREATE TABLE invoice_lines (
    line_id INTEGER PRIMARY KEY,
    customer_id TEXT NOT NULL,
    period TEXT NOT NULL,
    description TEXT NOT NULL,
    amount REAL NOT NULL
);
CREATE TABLE credits (credit_id TEXT PRIMARY KEY, customer_id TEXT NOT NULL, period TEXT NOT NULL, amount REAL NOT NULL);
