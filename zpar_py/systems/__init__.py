"""Transition systems: state, actions, templates and oracle, one module each.

The reference backend interprets these modules. The build compiles the same text into
`zpar_py._compiled`, with the C types of the `.pxd` files there. So a system imports its base
class relatively, which finds the twin in its own package, and everything else absolutely.
"""
