! gfortran solve.f90 $(pkg-config --libs attune-blas)
program solve
  implicit none
  double precision :: a(2, 2) = reshape([4, 2, 2, 3], [2, 2]), b(2) = [8, 8]
  complex(kind(1d0)), external :: zdotc
  complex(kind(1d0)) :: z(1) = [(3, 4)]
  integer :: info

  call dposv('L', 2, 1, a, 2, b, 2, info)
  print '(i0, 3f6.1)', info, b, real(zdotc(1, z, 1, z, 1))
end program solve
