# The C library, POSIX, and the C++ library's allocation. Host memory is followed because it holds device
# pointers, but it is quiet without `--model host`.
version: 1

families:
  host: {noun: host buffer, release: free(%), memory: true, quiet: true}
  host-object: {noun: host object, release: delete %, memory: true, quiet: true, like: host}
  host-array: {noun: host array, release: "delete[] %", memory: true, quiet: true, like: host}
  host-aligned: {noun: host buffer, release: _aligned_free(%), memory: true, quiet: true, like: host}

functions:
  malloc: {result: pointer, acquires: ret, family: host, size: 0, also: [valloc, pvalloc]}
  aligned_alloc: {result: pointer, acquires: ret, family: host, size: 1, also: memalign}
  posix_memalign: {result: status, acquires: "*0", family: host, size: 2}
  _aligned_malloc: {result: pointer, acquires: ret, family: host-aligned, size: 0}
  strdup: {result: pointer, acquires: ret, family: host, also: [strndup, wcsdup, _strdup, __strdup, __strndup]}
  calloc:
    result: pointer
    effects:
      - {acquires: ret, family: host, size: [0, 1]}
      - {fills: ret, on-success: true}
  realloc:
    result: pointer
    effects:
      - {acquires: ret, family: host, size: 1}
      - {copies: 0, to: ret, on-success: true}
      - {releases: 0, family: host, on-success: true}
  reallocarray:
    result: pointer
    effects:
      - {acquires: ret, family: host, size: [1, 2]}
      - {copies: 0, to: ret, on-success: true}
      - {releases: 0, family: host, on-success: true}
  free: {releases: 0, family: host}
  _aligned_free: {releases: 0, family: host-aligned}

  operator new: {acquires: ret, family: host-object, size: 0}
  operator new[]: {acquires: ret, family: host-array, size: 0}
  # The elements of a standard container, as the front end lowers it. It throws rather than fail.
  __container_storage:
    effects:
      - {acquires: ret, family: host-object, size: [0, 1]}
      - {fills: ret}
  operator delete: {releases: 0, family: host-object}
  operator delete[]: {releases: 0, family: host-array}

  memcpy:
    also: [memmove, strcpy, strncpy]
    effects:
      - {copies: 1, to: 0}
      - {alias: ret, of: 0}
  memset:
    effects:
      - {fills: 0, with: 1}
      - {alias: ret, of: 0}
  bzero: {fills: 0, also: explicit_bzero}
  bcopy: {copies: 0, to: 1}
  strcat: {alias: ret, of: 0, also: strncat}
  __builtin_{expect,expect_with_probability,assume_aligned}: {alias: ret, of: 0}
  __builtin_{,c23_}va_{start,end,copy}: {}
  std::{move,forward,addressof}: {alias: ret, of: 0}

  # Atomic sums, as the plain ones that they are to a single thread. Counts of references use them.
  __sync_fetch_and_add*: {increments: "*0", by: 1, gives: old, also: ["std::*atomic*::fetch_add"]}
  __sync_fetch_and_sub*: {decrements: "*0", by: 1, gives: old, also: ["std::*atomic*::fetch_sub"]}
  __sync_add_and_fetch*: {increments: "*0", by: 1, also: ["std::*atomic*::operator+="]}
  __sync_sub_and_fetch*: {decrements: "*0", by: 1, also: ["std::*atomic*::operator-="]}
  "std::*atomic*::operator++": {increments: "*0", also: ["{,_}InterlockedIncrement"]}
  "std::*atomic*::operator--": {decrements: "*0", also: ["{,_}InterlockedDecrement"]}
  std::__atomic_base::{store,operator=}: {alias: "*0", of: 1, also: ["std::atomic::atomic"]}
  std::__atomic_base::load: {alias: ret, of: "*0"}


  # These keep their argument, or may release it.
  pthread_create: {result: status, takes: 3, on-success: true}
  thrd_create: {result: status, takes: 2, on-success: true}
  pthread_setspecific: {result: status, takes: 1, also: tss_set}
  setvbuf: {takes: 1, also: [setbuf, on_exit]}
  putenv: {takes: 0}
  getline: {takes: "*0", also: getdelim}

  exit:
    result: never
    also: [_exit, _Exit, quick_exit, abort, longjmp, _longjmp, siglongjmp, std::terminate,
           __assert, __assert_fail, __assert_perror_fail, __assert_rtn, __assert_func, _wassert,
           __builtin_trap, __builtin_unreachable,
           "testing::internal::AssertHelper::operator="] # a failed check of GoogleTest
  # An interpreter's errors, which jump back into it.
  mexErrMsgTxt:
    result: never
    also: [mexErrMsgIdAndTxt, lua_error, "luaL_{,arg,type}error", luaL_typerror, Rf_error, Rf_errorcall, rb_raise, Py_FatalError]

  printf:
    prints: true
    also: ["{f,d,s,sn,w,fw,sw}printf", "v{,f,d,s,sn}printf", syslog, "std::*ostream*operator<<"]

  strcmp: {result: pure, compares: true}
  strlen:
    result: pure
    also: [strncmp, strcasecmp, strncasecmp, strnlen, strspn, strcspn, memcmp, "ato{i,l,ll,f}", "{,l,ll}abs",
           "is{alnum,alpha,blank,cntrl,digit,graph,lower,print,punct,space,upper,xdigit,nan,inf,finite}",
           tolower, toupper, getenv, strerror,
           "{sqrt,cbrt,pow,exp,exp2,expm1,log,log2,log10,log1p,erf,hypot,fabs,fmin,fmax,fmod}{,f}",
           "{floor,ceil,round,lround,trunc,sin,cos,tan,asin,acos,atan,atan2,sinh,cosh,tanh}{,f}"]

  # Everything below only borrows.
  fopen:
    also: [fdopen, freopen, fclose, fflush, fread, fwrite, fseek, fseeko, ftell, ftello, rewind, feof, ferror,
           fileno, fgetc, fgets, fputc, fputs, getc, getchar, putc, putchar, puts, ungetc, perror, remove, rename,
           scanf, fscanf, sscanf, popen, pclose, asprintf, vasprintf]
  strchr:
    also: [strrchr, strstr, strcasestr, strpbrk, strtok, strtok_r, strsep, stpcpy, strlcpy, strlcat, strcoll,
           memchr, memrchr, mempcpy, "strto{l,ll,ul,ull,f,d,ld}", strftime, basename, dirname]
  qsort: {also: [bsearch, rand, rand_r, srand, random, srandom, drand48, srand48, system, setenv, frexp, frexpf, modf, modff]}
  open:
    also: [close, read, write, pread, pwrite, lseek, stat, fstat, lstat, access, mkdir, unlink, opendir, readdir,
           closedir, send, recv, sendto, recvfrom, mlock, munlock, madvise, mprotect, msync, getopt, getopt_long,
           time, clock, clock_gettime, gettimeofday, localtime, localtime_r, sleep, usleep, nanosleep]
  pthread_join: {result: status, also: "pthread_{mutex,cond,rwlock,barrier,attr}_*"}
  std::complex::{real,imag}:
  # x86 intrinsics.
  "_mm{,256,512}_{load,store,stream}*":
  std::copy: {also: "std::{copy_n,fill,fill_n,sort,accumulate,iota,equal,max_element,min_element}"}
  # Neither answer counts as certain, since a child rightly leaves the buffers to its parent.
  fork: {result: pure, also: [vfork]}

# These return a pointer into their argument, or keep one.
uses-last:
  - "{strchr,strrchr,strstr,strcasestr,strpbrk,strtok,strtok_r,strsep,stpcpy,memchr,memrchr,mempcpy}"
  - "{bsearch,basename,dirname,getopt,getopt_long,pthread_attr_setstack}"
  - std::{max,min}_element
uses-end: ["pthread_{mutex,cond,rwlock,barrier}_*", "_mm*", "std::*ostream*operator<<"]

# Another thread may have waited for the device.
streams:
  "*":
  pthread_{join,cond_wait,cond_timedwait,barrier_wait}: {finishes-all: true}

never-wait:
  - std::{min,max,abs,fabs,ceil,floor,round,sqrt,pow,exp,log,log2,isnan,isinf,isfinite,to_string,endl,flush}
  - std::{chrono,numeric_limits,vector,array,pair,map,unordered_map,basic_string,__cxx11::basic_string}::*
  - std::basic_{o,i,of,if,ostring}stream::*
  - "{min,max,omp_get_*,MPI_Wtime}"
