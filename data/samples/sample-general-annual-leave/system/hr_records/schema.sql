CREATE TABLE employees (
    employee_id TEXT PRIMARY KEY,
    department TEXT NOT NULL,
    position TEXT NOT NULL,
    first_worked_on TEXT NOT NULL,
    hired_on TEXT NOT NULL,
    left_on TEXT
);
CREATE TABLE job_changes (
    change_id INTEGER PRIMARY KEY,
    employee_id TEXT NOT NULL REFERENCES employees,
    effective_on TEXT NOT NULL,
    kind TEXT NOT NULL,
    note TEXT NOT NULL
);
