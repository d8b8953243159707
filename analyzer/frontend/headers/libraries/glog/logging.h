// glog's checks and logs, as far as they decide where control goes: a failed check and a fatal log end the process.
#if defined(__cplusplus) && !defined(GPULINT_GLOG_LOGGING_H)
#define GPULINT_GLOG_LOGGING_H

#include <cstdlib>
#include <cstring>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

namespace google {
std::ostream &gpulint_log();
struct gpulint_logged { void operator&(const std::ostream &) const; };
struct gpulint_fatal { __attribute__((noreturn)) void operator&(const std::ostream &) const; };
void InitGoogleLogging(const char *);
void ShutdownGoogleLogging();
void InstallFailureSignalHandler();
}

#define GPULINT_LOG_INFO ::google::gpulint_logged() & ::google::gpulint_log()
#define GPULINT_LOG_WARNING GPULINT_LOG_INFO
#define GPULINT_LOG_ERROR GPULINT_LOG_INFO
#define GPULINT_LOG_FATAL ::google::gpulint_fatal() & ::google::gpulint_log()
#define GPULINT_LOG_DFATAL GPULINT_LOG_FATAL
#define GPULINT_LOG_IF(log, condition) !(condition) ? (void)0 : log

#define LOG(severity) GPULINT_LOG_##severity
#define PLOG(severity) GPULINT_LOG_##severity
#define DLOG(severity) GPULINT_LOG_##severity
#define LOG_IF(severity, condition) GPULINT_LOG_IF(GPULINT_LOG_##severity, condition)
#define DLOG_IF(severity, condition) GPULINT_LOG_IF(GPULINT_LOG_##severity, condition)
#define LOG_EVERY_N(severity, n) GPULINT_LOG_##severity
#define LOG_FIRST_N(severity, n) GPULINT_LOG_##severity
#define VLOG(level) GPULINT_LOG_INFO
#define DVLOG(level) GPULINT_LOG_INFO
#define VLOG_IF(level, condition) LOG_IF(INFO, condition)

#define CHECK(condition) GPULINT_LOG_IF(GPULINT_LOG_FATAL, !(condition))
#define CHECK_EQ(a, b) CHECK((a) == (b))
#define CHECK_NE(a, b) CHECK((a) != (b))
#define CHECK_LE(a, b) CHECK((a) <= (b))
#define CHECK_LT(a, b) CHECK((a) < (b))
#define CHECK_GE(a, b) CHECK((a) >= (b))
#define CHECK_GT(a, b) CHECK((a) > (b))
#define CHECK_NOTNULL(pointer) (pointer)
#define PCHECK CHECK
#define DCHECK CHECK
#define DCHECK_EQ CHECK_EQ
#define DCHECK_NE CHECK_NE
#define DCHECK_LE CHECK_LE
#define DCHECK_LT CHECK_LT
#define DCHECK_GE CHECK_GE
#define DCHECK_GT CHECK_GT

#endif
