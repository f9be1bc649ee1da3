"""What a translator of another tool's interface (see `compat`) may do with redhanded.

- `runs` starts and resumes runs, and `results` reads them back.
- `suites` gives built-in cases and benchmark data, and `judges` what the CPU judges see in a reply.
- `targets` makes targets of specs, REST endpoints and users' objects.
- `inputs` reads users' files and runs their code, and `outputs` writes files and terminal lines.

None of it is public: it changes along with the translators.
"""
