// Boost.Locale converts with the C library's iconv, and asks ICU only for a character set that iconv lacks.
// This empty stand-in for ICU's tables keeps their 30 MB out of the executable: ICU then knows no such set.
#include <unicode/utypes.h>

extern "C" {
alignas(16) extern const char U_ICUDATA_ENTRY_POINT[64] = {};
}
