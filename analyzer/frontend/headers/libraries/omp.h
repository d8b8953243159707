// The OpenMP calls that most programs make.
#ifndef GPULINT_OMP_H
#define GPULINT_OMP_H

#ifdef __cplusplus
extern "C" {
#endif
int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), omp_get_num_procs(void), omp_in_parallel(void);
void omp_set_num_threads(int);
double omp_get_wtime(void);
#ifdef __cplusplus
}
#endif

#endif
