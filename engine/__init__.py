"""Everything that Sidecite computes and stores. It never prints and never imports Qt."""
