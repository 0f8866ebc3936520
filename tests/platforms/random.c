/* Rust's standard library imports this from bcryptprimitives.dll, which Wine 8 lacks. */
#include <windows.h>

#include <ntsecapi.h>

BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
