#!/bin/sh
git apply <<'EOF'
diff --git a/pinwheel/ranges.py b/pinwheel/ranges.py
--- a/pinwheel/ranges.py
+++ b/pinwheel/ranges.py
@@ -23,14 +23,24 @@ class Range:


 def _allows(bounds, version):
+    if version.pre and not any(limit.pre and limit.release == version.release for _, limit in bounds):
+        return False
     return all(compare(version, limit) for compare, limit in bounds)


+def _next_breaking(version):
+    if version.major:
+        return Version(version.major + 1, 0, 0)
+    if version.minor:
+        return Version(0, version.minor + 1, 0)
+    return Version(0, 0, version.patch + 1)
+
+
 def _bounds(term):
     sign, text = TERM.fullmatch(term).groups("=")
     version = Version.parse(text)
     if sign == "^":
-        return [(operator.ge, version), (operator.lt, Version(version.major + 1, 0, 0))]
+        return [(operator.ge, version), (operator.lt, _next_breaking(version))]
     if sign == "~":
         return [(operator.ge, version), (operator.lt, Version(version.major, version.minor + 1, 0))]
     return [(COMPARISONS[sign], version)]
diff --git a/pinwheel/versions.py b/pinwheel/versions.py
--- a/pinwheel/versions.py
+++ b/pinwheel/versions.py
@@ -28,7 +28,8 @@ class Version:
         return self.major, self.minor, self.patch

     def _key(self):
-        return self.release, self.pre, self.build
+        parts = tuple((0, int(part)) if part.isdigit() else (1, part) for part in self.pre.split("."))
+        return self.release, not self.pre, parts

     def __eq__(self, other):
         return self._key() == other._key() if isinstance(other, Version) else NotImplemented
EOF
