# shellcheck shell=bash
# What turns the headers of 4 Feb 2025 into those of 22 Jul 2025, where PyPI ships none. The layouts
# are those of update 5's binary, and the names are those of 4 Jul 2026. Source it in the tree's src.

# Usage: edit HEADER SED_SCRIPT. It fails if nothing changes.
edit() {
  sed -E -i.old "$2" "$1"
  if cmp -s "$1" "$1.old"; then
    echo "The rule for $1 changes nothing" >&2
    return 1
  fi
  rm "$1.old"
}

edit version.h 's/4 Feb/22 Jul/'
edit pair_hybrid.h '/atom2cut|radii2cut/d'
edit GRANULAR/pair_gran_hooke_history.h '/atom2cut|radii2cut/d'
edit GRANULAR/pair_granular.h '/atom2cut|radii2cut/d'
edit GRANULAR/granular_model.h 's/history_update;/history_update, synchronized_verlet;/
  s/nx\[3\],/& nx_unrotated[3],/'
edit GRANULAR/gran_sub_mod.h 's/int contact_radius_flag;/& int allow_synchronization;/'

for header in compute_{chunk_spread_atom,global_atom,reduce,reduce_chunk,slice}.h; do
  edit "$header" 's/argindex;/argindex, iarg;/'
done
edit compute_coord_atom.h 's/jgroup, //'
edit compute_group_group.h 's/jgroup, //; s/, othergroupbit//'
edit compute_rdf.h 's/\*jhi;/*jhi, *rev;/'
edit fix_adapt.h 's/anyangle;/anyangle, anydihedral, anyimproper;/
  s/\*aparam;/*aparam, *dstyle, *dparam, *istyle, *iparam;/
  s/adim;/adim, ddim, idim;/
  s/\*angle;/& class Dihedral *dihedral; class Improper *improper;/'
edit fix_ave_time.h '/key2col|modify_param/d'
edit fix_halt.h 's/ivar;/ivar, uflag; bool triggered;/'
edit fix_move.h 's/ quat_flag;/ quat_flag, update_mu_flag;/; s/qoriginal;/qoriginal, **muoriginal;/'
edit MC/fix_atom_swap.h 's/qtype;/qtype, *mtype;/'
edit MC/fix_bond_create.h '/ me;/d; s/improperflag;/improperflag, molecule_keyword;/'
edit RIGID/fix_rigid_small.h 's/int nbody;/bigint nbody;/'
edit EXTRA-PAIR/pair_nm_cut_coul_long.h '/qdist;/d'
edit ML-IAP/mliap_descriptor.h '/\*\*cutghost;/d'
edit ML-IAP/pair_mliap.h '/int \*map;/d'
edit ML-SNAP/pair_snap.h 's/rcutfac, quadraticflag;/rcutfac; int quadraticflag;/'
edit REAXFF/pair_reaxff.h 's/void FindBond/virtual &/'
edit REAXFF/fix_reaxff_bonds.h 's/int me, .*compressed;/int nmax, compressed, multifile, padflag;/
  s/\*fp;/& std::string filename;/
  s/int nint\(.*/int modify_param(int, char **) override;/'
edit molecule.h '/ me;/d'
edit region_plane.h 's/\*zstr;/& int nstyle, nxvar, nyvar, nzvar; char *nxstr, *nystr, *nzstr;/'
edit thermo.h '/\*pressure, \*pe;/d
  s/int nfield,/class Compute *temperature, *pressure, *pe; &/
  s/last_time;/last_time, last_cpu1, last_cpu2;/'

edit dump_xyz.h 's/void write_lines/virtual &/'
for header in CLASS2/{angle,bond,dihedral,improper}_class2.h MOLECULE/dihedral_multi_harmonic.h; do
  edit "$header" 's/void allocate/virtual &/'
done

# Functions that a class has since come to override, or has ceased to.
for header in MOLECULE/dihedral_{charmm,charmmfsw,multi_harmonic,opls}.h MOLECULE/improper_{cvff,harmonic,umbrella}.h \
  CLASS2/{dihedral,improper}_class2.h EXTRA-MOLECULE/improper_fourier.h EXTRA-PAIR/pair_{lj96_cut,lj_cubic,lj_gromacs}.h \
  EXTRA-MOLECULE/{dihedral_{cosine_squared_restricted,helix,quadratic},improper_{cossq,distance,ring}}.h \
  pair_yukawa.h; do
  edit "$header" 's/void compute\(.*/& void *extract(const char *, int \&) override;/'
done
edit MANYBODY/pair_eam.h 's/void compute\(.*/& double compute_atomic_energy(int, NeighList *) override;/'
edit RIGID/fix_shake.h '/post_run/d'
