/* The counters through which training threads take turns. C11's atomics are missing from MSVC. */
#ifndef ZPAR_PY_ATOMICS_H
#define ZPAR_PY_ATOMICS_H

#include <stdint.h>

#if defined(_WIN32)
#include <windows.h>
#define zp_yield() SwitchToThread()
#else
#include <sched.h>
#define zp_yield() sched_yield()
#endif

#if defined(_MSC_VER)
#define zp_fetch_add(counter, n) InterlockedExchangeAdd64((volatile LONG64 *)(counter), n)
#define zp_load(counter) zp_fetch_add(counter, 0)
#else
#define zp_fetch_add(counter, n) __atomic_fetch_add(counter, n, __ATOMIC_ACQ_REL)
#define zp_load(counter) __atomic_load_n(counter, __ATOMIC_ACQUIRE)
#endif

#endif
