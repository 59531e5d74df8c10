INSERT INTO incidents VALUES
    ('INC-4088', 'Routing API', 'eu-west', 'outage', '2025-08-19 14:02', '2025-08-19 14:15', NULL),
    ('INC-4101', 'Routing API', 'eu-west', 'outage', '2025-09-04 09:12', '2025-09-04 09:50', NULL),
    ('INC-4104', 'Geocoding API', 'eu-west', 'outage', '2025-09-09 17:30', '2025-09-09 18:25', NULL),
    ('INC-4107', 'Routing API', 'eu-west', 'maintenance', '2025-09-13 02:00', '2025-09-13 03:00', '2025-09-09 02:00'),
    ('INC-4112', 'Routing API', 'eu-west', 'maintenance', '2025-09-20 02:00', '2025-09-20 02:45', '2025-09-18 00:00'),
    ('INC-4115', 'Routing API', 'eu-west', 'degraded', '2025-09-23 11:00', '2025-09-23 13:00', NULL),
    ('INC-4118', 'Routing API', 'us-east', 'outage', '2025-09-26 20:05', '2025-09-26 21:20', NULL),
    ('INC-4120', 'Routing API', 'eu-west', 'outage', '2025-09-30 23:43', '2025-10-01 00:25', NULL);
INSERT INTO updates VALUES
    (1, 'INC-4101', '2025-09-04 09:30', 'All requests have failed since 09:12. Posting to the status page now.'),
    (2, 'INC-4101', '2025-09-04 09:50', 'The certificate is replaced and requests succeed.'),
    (3, 'INC-4112', '2025-09-18 00:00', 'Customers are told that the API will be down for a storage upgrade.'),
    (4, 'INC-4115', '2025-09-23 13:00', 'Responses took up to four seconds. None failed.'),
    (5, 'INC-4120', '2025-10-01 00:25', 'The load balancer change is rolled back and requests succeed.');
