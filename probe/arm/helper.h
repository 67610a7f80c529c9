/*
 * The functions that traced code calls. Like QEMU's own helper.h, this is
 * included several times with different macros.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_FLAGS_2(probe_atoms_full, TCG_CALL_NO_RWG, void, env, i64)
DEF_HELPER_FLAGS_4(probe_branch, TCG_CALL_NO_RWG, void, env, i32, i64, i64)
DEF_HELPER_FLAGS_2(probe_isb, TCG_CALL_NO_RWG, void, env, i64)
