! Assembles the stiffness of a plate from linear triangles, in plane stress, and finds the energy of a uniform stretch.
!   gfortran -O2 assembly.f90 $(pkg-config --libs attune-blas) && attune run --profile assembly.profile ./a.out
program assembly
  implicit none
  integer, parameter :: cells = 60, passes = 400
  double precision, parameter :: poisson = 0.25d0
  double precision :: material(3, 3), corners(2, 3), forces(2, 0:cells, 0:cells), energy
  integer :: pass, i, j, half, nodes(2, 3)

  material = reshape([1d0, poisson, 0d0, poisson, 1d0, 0d0, 0d0, 0d0, (1 - poisson) / 2], [3, 3]) / (1 - poisson**2)
  do pass = 1, passes
    forces = 0
    do j = 0, cells - 1
      do i = 0, cells - 1
        do half = 0, 1
          nodes = reshape([i, j, i + 1, j + half, i + 1 - half, j + 1], [2, 3])
          corners = dble(nodes) / cells
          call add_element()
        end do
      end do
    end do
  end do
  energy = sum(forces(1, cells, :)) / 2
  print '(a, f6.4)', 'energy ', energy

contains

  ! K = area B^T D B, and the forces are K times the displacements.
  subroutine add_element()
    double precision :: strain(3, 6), stress(3, 6), stiffness(6, 6), moved(6), pushed(6), twice_area, slope(2)
    integer :: a, b, c

    twice_area = (corners(1, 2) - corners(1, 1)) * (corners(2, 3) - corners(2, 1)) &
               - (corners(1, 3) - corners(1, 1)) * (corners(2, 2) - corners(2, 1))
    do a = 1, 3
      b = mod(a, 3) + 1
      c = mod(b, 3) + 1
      slope = [corners(2, b) - corners(2, c), corners(1, c) - corners(1, b)] / twice_area
      strain(:, 2 * a - 1) = [slope(1), 0d0, slope(2)]
      strain(:, 2 * a) = [0d0, slope(2), slope(1)]
      moved(2 * a - 1:2 * a) = [corners(1, a), 0d0]
    end do
    call dgemm('N', 'N', 3, 6, 3, 1d0, material, 3, strain, 3, 0d0, stress, 3)
    call dgemm('T', 'N', 6, 6, 3, twice_area / 2, strain, 3, stress, 3, 0d0, stiffness, 6)
    call dgemv('N', 6, 6, 1d0, stiffness, 6, moved, 1, 0d0, pushed, 1)
    do a = 1, 3
      forces(:, nodes(1, a), nodes(2, a)) = forces(:, nodes(1, a), nodes(2, a)) + pushed(2 * a - 1:2 * a)
    end do
  end subroutine
end program
