CREATE TABLE customers (customer_id TEXT PRIMARY KEY, name TEXT NOT NULL, product TEXT NOT NULL, region TEXT NOT NULL);
CREATE TABLE documents (
    document_id TEXT PRIMARY KEY,
    customer_id TEXT NOT NULL REFERENCES customers,
    title TEXT NOT NULL,
    effective_on TEXT NOT NULL,
    status TEXT NOT NULL,
    signed_on TEXT
);
