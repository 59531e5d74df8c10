INSERT INTO customers VALUES
    ('C-198', 'Tidewater Marine Supply', 'Routing API', 'us-east'),
    ('C-204', 'Tidewell Logistics', 'Routing API', 'eu-west'),
    ('C-231', 'Upland Couriers', 'Geocoding API', 'eu-west');
INSERT INTO documents VALUES
    ('SA-2024-017', 'C-198', 'Service agreement', '2024-02-01', 'signed', '2024-01-22'),
    ('SA-2024-031', 'C-204', 'Service agreement', '2024-04-01', 'signed', '2024-03-18'),
    ('SA-2024-031-A1', 'C-204', 'Amendment 1', '2025-07-01', 'signed', '2025-06-24'),
    ('SA-2024-031-A2', 'C-204', 'Amendment 2', '2025-09-01', 'awaiting signature', NULL),
    ('SA-2025-006', 'C-231', 'Service agreement', '2025-02-01', 'signed', '2025-01-27');
