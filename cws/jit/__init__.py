"""What the compiled kernels are written with: pointers, records, vectors and CPython calls.

Nothing here knows about Chinese. Kernels work on raw pointers rather than arrays, because
unboxing a dozen arrays would cost more than segmenting a short query.
"""
