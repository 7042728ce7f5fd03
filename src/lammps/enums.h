// Enumerations that LAMMPS's classes keep in their source files, where no subclass can see them.
// Each is under the member that holds it.
#pragma once

namespace tessera::lammps_enum {

// pstyle and pcouple of FixNH and FixPressBerendsen
enum PressureStyle { isotropic, anisotropic, triclinic };
enum Coupling { uncoupled, couple_xyz, couple_xy, couple_yz, couple_xz };
// scaleflag of FixRecenter and ComputeChunkAtom
enum Units { box_units, lattice_units, fractional_units };
// ComputeChunkAtom::discard and idsflag
enum Discard { discard_never, discard_past_bounds, discard_always };
enum ChunkIds { ids_once, ids_every_output, ids_every_step };
// ComputeChunkAtom::nchunkflag
enum ChunkCount { count_once };
// ComputeTempChunk::which
enum ChunkColumn { chunk_temperature, chunk_centre_energy, chunk_internal_energy };
// ComputeTempAsphere::mode
enum AsphereMode { rotation_alone, all_motion };
// FixSpring::styleflag
enum SpringKind { tether, couple };
// FixHalt::attribute
enum HaltAttribute { longest_bond, time_limit };
// FixAveHisto::kind
enum HistogramInputs { global_values = 1 };
// FixIndent::istyle
enum IndenterShape { sphere = 1, cylinder, plane, cone };
// FixExternal::mode
enum ExternalMode { by_callback, by_array };
// FixGCMC::exchmode and movemode, and FixWidom::exchmode
enum Exchanges { exchanges_atoms, exchanges_molecules };
enum Moves { moves_nothing, moves_atoms, moves_molecules };
// FixNEB::neb_mode
enum BandSprings { springs_to_neighbors };
// FixWallTable::tabstyle
enum WallTable { linear = 1, spline };
// FixWallRegion::style
enum WallForm { lj93, lj126, lj1043, colloid, harmonic, morse };
// A bit of FixSMD::styleflag
inline constexpr int smd_couple = 2;
// By FixRestrain::rstyle
inline constexpr int members_of_restraint[] = {2, 2, 3, 4};
// `which` in the entries of FixAdapt, FixAdaptFEP and ComputeFEP
enum EntryKind { pair_entry };

}  // namespace tessera::lammps_enum
