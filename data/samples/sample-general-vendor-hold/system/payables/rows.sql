INSERT INTO vendors VALUES
    ('V-1001', 'Alder Packaging', '555-0111', 'Net 30'),
    ('V-1002', 'Brightwater Cold Storage', '555-0124', 'Net 30'),
    ('V-1003', 'Brightwater Cleaning', '555-0137', 'Net 14'),
    ('V-1004', 'Corrie Haulage', '555-0148', 'Net 30'),
    ('V-1005', 'Dunmore Labels', '555-0153', 'Net 45'),
    ('V-1006', 'Eastgate Pallets', '555-0166', 'Net 30');
INSERT INTO invoices VALUES
    ('INV-87990', 'V-1001', '2025-10-10', 4410, 'paid'),
    ('INV-88011', 'V-1003', '2025-10-12', 940, 'paid'),
    ('INV-88024', 'V-1004', '2025-10-13', 6825, 'paid'),
    ('INV-88060', 'V-1006', '2025-10-15', 3300, 'open'),
    ('INV-88077', 'V-1002', '2025-10-16', 12400, 'open'),
    ('INV-88093', 'V-1004', '2025-10-16', 7300, 'open'),
    ('INV-88102', 'V-1001', '2025-10-17', 6240, 'open'),
    ('INV-88115', 'V-1002', '2025-10-18', 8150, 'open'),
    ('INV-88120', 'V-1003', '2025-10-19', 940, 'open'),
    ('INV-88126', 'V-1005', '2025-10-22', 2115, 'open'),
    ('INV-88131', 'V-1002', '2025-10-21', 3980.5, 'open'),
    ('INV-88140', 'V-1001', '2025-10-20', 1875.25, 'open'),
    ('INV-88177', 'V-1002', '2025-11-07', 5200, 'open');
INSERT INTO holds VALUES
    ('H-301', 'V-1004', 'DISPUTE', 'INV-87412', 'Fuel surcharge; settled by a credit note.', 'released'),
    ('H-302', 'V-1006', 'BANK_UNVERIFIED', 'BC-2207', 'No answer to the call-back.', 'active');
