import acme_sys

print(acme_sys.ACME_MAJOR + acme_sys.ACME_EXTRA)
