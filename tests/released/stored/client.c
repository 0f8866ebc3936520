void client(void)
{
    acmeRunPlan(0, 0);
#if ACME_API_LEVEL < 3
    acmeTunePlan(0, 1);
#endif
}
