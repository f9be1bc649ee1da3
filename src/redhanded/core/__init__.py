"""The data types and protocols that every layer shares. Nothing here reads, writes or sends."""
