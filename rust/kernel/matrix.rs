//! Matrix products in f32. Nothing is packed first: a training step multiplies one sentence's
//! few rows, and packing the weights would cost as much as the product.

use super::aligned::Aligned;
use super::ops::{Kernel, Ops, with_ops};
use super::simd::Simd;

/// A view of a matrix.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    transposed: bool,
}

impl<'a> Matrix<'a> {
    /// Rows of `columns` values, one after another.
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns, transposed: false }
    }

    pub fn transpose(self) -> Self {
        Self { rows: self.columns, columns: self.rows, transposed: !self.transposed, ..self }
    }

    /// The distances between rows and between columns.
    #[inline(always)]
    fn strides(self) -> (usize, usize) {
        if self.transposed { (1, self.rows) } else { (self.columns, 1) }
    }
}

/// Copy row `from` over row `to`, where rows have `width` values.
pub fn copy_row<T: Copy>(values: &mut [T], width: usize, from: usize, to: usize) {
    values.copy_within(from * width..(from + 1) * width, to * width);
}

impl Kernel {
    /// `sum += scale × a × b`. At most one of the two is transposed.
    pub fn multiply(self, sum: &mut [f32], scale: f32, a: Matrix, b: Matrix) {
        assert!(a.columns == b.rows && Some(sum.len()) == a.rows.checked_mul(b.columns));
        assert!(!(a.transposed && b.transposed));
        if b.transposed && a.rows >= 96 && b.columns >= 16 {
            // With many rows to share it, a copy is cheaper than sums across vectors.
            let mut copy = Aligned::zeros(b.rows * b.columns);
            for (row, values) in copy.chunks_exact_mut(b.columns).enumerate() {
                for (value, column) in values.iter_mut().zip(b.values.chunks_exact(b.rows)) {
                    *value = column[row];
                }
            }
            return self.multiply(sum, scale, a, Matrix::new(&copy, b.columns));
        }
        let product = Product { sum: sum.as_mut_ptr(), scale, a, b };
        // SAFETY: the sizes agree, and a `Matrix` has at least `rows × columns` values.
        with_ops!(self, |ops| unsafe { multiply(ops, product) })
    }
}

/// Plainly: `sum[i][j] += scale × Σ over k of a[i][k] × b[k][j]`.
#[derive(Clone, Copy)]
struct Product<'a> {
    sum: *mut f32,
    scale: f32,
    a: Matrix<'a>,
    b: Matrix<'a>,
}

/// # Safety
/// The sizes of the three matrices agree.
#[inline(always)]
unsafe fn multiply<S: Simd>(_: Ops<S>, product: Product) {
    // SAFETY: every strip lies inside `b`'s columns, given the caller's check of the sizes.
    unsafe {
        if product.b.transposed {
            return if S::HAS_32_REGISTERS { dots::<S, 4>(product) } else { dots::<S, 2>(product) };
        }
        let widest = if S::HAS_32_REGISTERS { 4 } else { 2 } * S::FLOATS;
        for column in (0..product.b.columns).step_by(widest) {
            let count = (product.b.columns - column).min(widest);
            let tail = (count - 1) % S::FLOATS + 1;
            match count.div_ceil(S::FLOATS) {
                1 => strip::<S, 1>(product, column, tail),
                2 => strip::<S, 2>(product, column, tail),
                3 => strip::<S, 3>(product, column, tail),
                _ => strip::<S, 4>(product, column, tail),
            }
        }
    }
}

/// `N` vectors of columns from `column` on, the last of them `tail` columns wide.
///
/// # Safety
/// As for [`multiply`]; the processor has `S`, and those columns exist.
#[inline(always)]
unsafe fn strip<S: Simd, const N: usize>(product: Product, column: usize, tail: usize) {
    let mut row = 0;
    // SAFETY: each tile takes no more rows than are left.
    unsafe {
        while row + 5 <= product.a.rows {
            tile::<S, 5, N>(product, row, column, tail);
            row += 5;
        }
        while row + 2 <= product.a.rows {
            tile::<S, 2, N>(product, row, column, tail);
            row += 2;
        }
        if row < product.a.rows {
            tile::<S, 1, N>(product, row, column, tail);
        }
    }
}

/// `M` rows of a strip, held in registers for the whole inner dimension.
///
/// # Safety
/// As for [`strip`], and those rows exist.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
unsafe fn tile<S: Simd, const M: usize, const N: usize>(
    Product { sum, scale, a, b }: Product,
    row: usize,
    column: usize,
    tail: usize,
) {
    let (down, across) = a.strides();
    // SAFETY: the caller keeps the tile inside both matrices; its last vector is cut to `tail`.
    unsafe {
        let mut tile = [[S::splat(0.0); N]; M];
        for inner in 0..a.columns {
            let from = b.values.as_ptr().add(inner * b.columns + column);
            let mut right = [S::read_some(from.add((N - 1) * S::FLOATS), tail); N];
            for n in 0..N - 1 {
                right[n] = S::read(from.add(n * S::FLOATS));
            }
            for m in 0..M {
                let left = S::splat(*a.values.as_ptr().add((row + m) * down + inner * across));
                for n in 0..N {
                    tile[m][n] = S::fma(tile[m][n], left, right[n]);
                }
            }
        }
        for m in 0..M {
            for n in 0..N {
                let to = sum.add((row + m) * b.columns + column + n * S::FLOATS);
                if n + 1 < N || tail == S::FLOATS {
                    S::write(to, S::fma(S::read(to), S::splat(scale), tile[m][n]));
                } else {
                    let updated = S::fma(S::read_some(to, tail), S::splat(scale), tile[m][n]);
                    S::write_some(to, tail, updated);
                }
            }
        }
    }
}

/// The product with a transposed `b`: dot products of stored rows, `M` by 4 at a time.
/// A block that overhangs an edge repeats the last row and drops the result.
///
/// # Safety
/// As for [`multiply`], and the processor has `S`.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
unsafe fn dots<S: Simd, const M: usize>(Product { sum, scale, a, b }: Product) {
    let depth = a.columns;
    for column in (0..b.columns).step_by(4) {
        for row in (0..a.rows).step_by(M) {
            // SAFETY: rows are clamped to each matrix, and reads along them to `depth`.
            unsafe {
                let (mut lefts, mut rights) = ([a.values.as_ptr(); M], [b.values.as_ptr(); 4]);
                for m in 0..M {
                    lefts[m] = lefts[m].add((row + m).min(a.rows - 1) * depth);
                }
                for n in 0..4 {
                    rights[n] = rights[n].add((column + n).min(b.columns - 1) * depth);
                }
                let mut block = [[S::splat(0.0); 4]; M];
                for inner in (0..depth).step_by(S::FLOATS) {
                    let count = (depth - inner).min(S::FLOATS);
                    let mut right = [S::splat(0.0); 4];
                    for n in 0..4 {
                        right[n] = S::read_some(rights[n].add(inner), count);
                    }
                    for m in 0..M {
                        let left = S::read_some(lefts[m].add(inner), count);
                        for n in 0..4 {
                            block[m][n] = S::fma(block[m][n], left, right[n]);
                        }
                    }
                }
                for m in 0..M {
                    let totals = S::float_totals(block[m]);
                    let to = sum.wrapping_add((row + m) * b.columns + column);
                    if row + m < a.rows && column + 4 <= b.columns {
                        for n in 0..4 {
                            *to.add(n) += scale * totals[n];
                        }
                    } else if row + m < a.rows {
                        for n in 0..b.columns - column {
                            *to.add(n) += scale * totals[n];
                        }
                    }
                }
            }
        }
    }
}
