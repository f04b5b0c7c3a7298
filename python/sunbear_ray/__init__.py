"""The bridge between sunbear's Node processes and Ray. See docs/cluster.md."""
