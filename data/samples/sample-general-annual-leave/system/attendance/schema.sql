CREATE TABLE leave_requests (
    request_id TEXT PRIMARY KEY,
    employee_id TEXT NOT NULL,
    leave_type TEXT NOT NULL,
    starts_on TEXT NOT NULL,
    days INTEGER NOT NULL,
    status TEXT NOT NULL
);
