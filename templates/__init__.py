"""One folder of templates and run-time support code per target."""
