/* The lane type. A kernel written over it gives the same bits on every instruction set.
 *
 * vf, vi and vu are vectors of LANES floats, signed and unsigned words. They take C's operators and
 * `v[lane]`; a cast between them keeps the bits. Compare them with the functions here, which give a
 * vmask; masks take &, | and ^. */
#pragma once

#include <evocade/macros.h>

#include <math.h>
#include <stdint.h>
#include <string.h>

/* Evocade's own build names each instruction set. Elsewhere the compiler's options decide. */
#if !defined(EVO_ENGINE) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define EVO_LANES_AVX512
#elif !defined(EVO_ENGINE) && defined(__AVX2__) && defined(__FMA__)
#define EVO_LANES_AVX2
#elif !defined(EVO_ENGINE) && defined(__aarch64__) && !defined(EVO_LANES_SCALAR)
#define EVO_LANES_NEON
#elif !defined(EVO_ENGINE) && !defined(EVO_LANES_SCALAR)
#define EVO_LANES_SCALAR
#endif

#if defined(EVO_LANES_AVX512)
#include <immintrin.h>
#define LANES 16
#define EVO_PER_ISA(symbol) symbol##_avx512
#define X86(operation) _mm512_##operation
typedef __m512i x86_integers;
#elif defined(EVO_LANES_AVX2)
#include <immintrin.h>
#define LANES 8
#define EVO_PER_ISA(symbol) symbol##_avx2
#define X86(operation) _mm256_##operation
typedef __m256i x86_integers;
#elif defined(EVO_LANES_NEON)
#include <arm_neon.h>
#define LANES 4
#define EVO_PER_ISA(symbol) symbol##_neon
#elif defined(EVO_LANES_SCALAR)
#define LANES 1
#define EVO_PER_ISA(symbol) symbol##_scalar
#else
#error "within Evocade, only games/, players/ and *_lanes.c are compiled as lane code"
#endif

#define ALL_LANES ((1U << LANES) - 1)
#ifdef EVO_SANITIZED /* instrumenting every inlined copy would take minutes */
#define LANE_INLINE static inline
#else
#define LANE_INLINE static inline __attribute__((always_inline))
#endif

/* Before a loop of a small, constant count, whose values should stay in registers. Clang needs no
 * hint, and would act on one before inlining has made the count known. */
#ifdef __clang__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif

/* GCC 9 cannot initialize a struct's may_alias vector with a sum or a product. It needs
 * -fno-strict-aliasing instead. */
#if !defined(__clang__) && __GNUC__ < 10
#define OLD_GCC 1
#define MAY_ALIAS
#else
#define OLD_GCC 0
#define MAY_ALIAS __attribute__((may_alias))
#endif

typedef float vf __attribute__((vector_size(4 * LANES))) MAY_ALIAS;
typedef int32_t vi __attribute__((vector_size(4 * LANES))) MAY_ALIAS;
typedef uint32_t vu __attribute__((vector_size(4 * LANES))) MAY_ALIAS;
typedef uint16_t vh __attribute__((vector_size(4 * LANES))) MAY_ALIAS; /* two halves a lane */

LANE_INLINE vf vf_of(float x) { return x - (vf){0}; }
LANE_INLINE vi vi_of(int32_t x) { return x + (vi){0}; }
LANE_INLINE vu vu_of(uint32_t x) { return x + (vu){0}; }
LANE_INLINE vf vf_from_vi(vi x) { return __builtin_convertvector(x, vf); }
/* Rounds toward zero. Instruction sets disagree on values that do not fit, so clamp first. */
LANE_INLINE vi vi_from_vf(vf x) { return __builtin_convertvector(x, vi); }
LANE_INLINE vf vf_abs(vf x) { return (vf)((vi)x & INT32_MAX); }

/* From and to any address. */
LANE_INLINE vf vf_load(const float *source) {
    vf x;
    memcpy(&x, source, sizeof x);
    return x;
}
LANE_INLINE void vf_store(float *target, vf x) { memcpy(target, &x, sizeof x); }

/* 0, 1, 2 and so on. */
LANE_INLINE vi vi_lane_numbers(void) {
    static const float NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_from_vf(vf_load(NUMBERS));
}

/* Masks */

#if LANES == 16
typedef __mmask16 vmask;
LANE_INLINE vmask vf_less(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LANE_INLINE vmask vf_at_most(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
LANE_INLINE vmask vf_equal(vf a, vf b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
LANE_INLINE vmask vi_less(vi a, vi b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
LANE_INLINE vmask vi_equal(vi a, vi b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
LANE_INLINE vmask vmask_of_bits(unsigned bits) { return (vmask)bits; }
LANE_INLINE unsigned vmask_bits(vmask mask) { return mask; }
LANE_INLINE vf vf_select(vmask mask, vf yes, vf no) { return _mm512_mask_blend_ps(mask, no, yes); }
LANE_INLINE vi vi_select(vmask mask, vi yes, vi no) {
    return (vi)_mm512_mask_blend_epi32(mask, (__m512i)no, (__m512i)yes);
}
#else
typedef vi vmask;
LANE_INLINE vmask vf_less(vf a, vf b) { return a < b; }
LANE_INLINE vmask vf_at_most(vf a, vf b) { return a <= b; }
LANE_INLINE vmask vf_equal(vf a, vf b) { return a == b; }
LANE_INLINE vmask vi_less(vi a, vi b) { return a < b; }
LANE_INLINE vmask vi_equal(vi a, vi b) { return a == b; }
LANE_INLINE vmask vmask_of_bits(unsigned bits) {
    return (vi_of((int32_t)bits) & vi_of(1) << vi_lane_numbers()) != 0;
}
#if LANES == 8
LANE_INLINE unsigned vmask_bits(vmask mask) { return _mm256_movemask_ps((vf)mask); }
LANE_INLINE vf vf_select(vmask mask, vf yes, vf no) { return _mm256_blendv_ps(no, yes, (vf)mask); }
#elif LANES == 4
LANE_INLINE unsigned vmask_bits(vmask mask) { return vaddvq_s32(mask & (vi){1, 2, 4, 8}); }
LANE_INLINE vf vf_select(vmask mask, vf yes, vf no) { return vbslq_f32((vu)mask, yes, no); }
#else
LANE_INLINE unsigned vmask_bits(vmask mask) { return mask[0] & 1; }
LANE_INLINE vf vf_select(vmask mask, vf yes, vf no) { return (vf){mask[0] ? yes[0] : no[0]}; }
#endif
LANE_INLINE vi vi_select(vmask mask, vi yes, vi no) { return (vi)vf_select(mask, (vf)yes, (vf)no); }
#endif

LANE_INLINE vmask vmask_not(vmask mask) { return (vmask)~mask; }
LANE_INLINE vu vu_select(vmask mask, vu yes, vu no) { return (vu)vi_select(mask, (vi)yes, (vi)no); }

/* Arithmetic. vf_fma is a * b + c with one rounding. vf_min is a < b ? a : b, and vf_max is
 * a > b ? a : b, so both give b for a NaN. vh_excess is a - b, or 0 if that is less. */

#if defined(X86)
LANE_INLINE vf vf_fma(vf a, vf b, vf c) { return X86(fmadd_ps)(a, b, c); }
LANE_INLINE vf vf_sqrt(vf x) { return X86(sqrt_ps)(x); }
LANE_INLINE vf vf_min(vf a, vf b) { return X86(min_ps)(a, b); }
LANE_INLINE vf vf_max(vf a, vf b) { return X86(max_ps)(a, b); }
LANE_INLINE vi vi_max(vi a, vi b) { return (vi)X86(max_epi32)((x86_integers)a, (x86_integers)b); }
LANE_INLINE vh vh_max(vh a, vh b) { return (vh)X86(max_epu16)((x86_integers)a, (x86_integers)b); }
LANE_INLINE vh vh_excess(vh a, vh b) {
    return (vh)X86(subs_epu16)((x86_integers)a, (x86_integers)b);
}
#else
LANE_INLINE vf vf_min(vf a, vf b) { return vf_select(vf_less(a, b), a, b); }
LANE_INLINE vf vf_max(vf a, vf b) { return vf_select(vf_less(b, a), a, b); }
LANE_INLINE vi vi_max(vi a, vi b) { return vi_select(vi_less(b, a), a, b); }
#if LANES == 4
LANE_INLINE vf vf_fma(vf a, vf b, vf c) { return vfmaq_f32(c, a, b); }
LANE_INLINE vf vf_sqrt(vf x) { return vsqrtq_f32(x); }
LANE_INLINE vh vh_max(vh a, vh b) { return (vh)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b); }
#else
LANE_INLINE vf vf_fma(vf a, vf b, vf c) { return (vf){fmaf(a[0], b[0], c[0])}; }
LANE_INLINE vf vf_sqrt(vf x) { return (vf){sqrtf(x[0])}; }
LANE_INLINE vh vh_max(vh a, vh b) {
    return (vh){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}
#endif
LANE_INLINE vh vh_excess(vh a, vh b) { return vh_max(a, b) - b; }
#endif

LANE_INLINE vf vf_clamp(vf x, float low, float high) {
    return vf_min(vf_max(x, vf_of(low)), vf_of(high));
}

/* Reads only the first `count` floats, and leaves the other lanes zero. */
LANE_INLINE vf vf_load_first(const float *source, int count) {
    vmask wanted = vi_less(vi_lane_numbers(), vi_of(count));
#if LANES == 16
    return _mm512_maskz_loadu_ps(wanted, source);
#elif LANES == 8
    return _mm256_maskload_ps(source, (__m256i)wanted);
#else
    vf x = {0};
    EVO_EACH_LANE (lane, vmask_bits(wanted)) x[lane] = source[lane];
    return x;
#endif
}

/* The same for up to four floats. A narrow load seldom straddles two cache lines. */
LANE_INLINE vf vf_load_few(const float *source, int count) {
#if LANES == 16 && !OLD_GCC /* which lacks this intrinsic */
    return _mm512_zextps128_ps512(_mm_maskz_loadu_ps((1U << count) - 1, source));
#else
    return vf_load_first(source, count);
#endif
}

/* The largest of the lanes. */
LANE_INLINE int32_t vi_largest(vi x) {
#if LANES == 16
    return _mm512_reduce_max_epi32((__m512i)x);
#elif LANES == 8
    x = vi_max(x, (vi)_mm256_permute2x128_si256((__m256i)x, (__m256i)x, 1));
    x = vi_max(x, (vi)_mm256_shuffle_epi32((__m256i)x, _MM_SHUFFLE(1, 0, 3, 2)));
    return x[0] > x[1] ? x[0] : x[1];
#elif LANES == 4
    return vmaxvq_s32(x);
#else
    return x[0];
#endif
}
