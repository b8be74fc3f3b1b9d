"""The systems of `zpar_py.systems`, as the build compiles them with the `.pxd` files here."""
