"""What staff know of names and terms: the authority list and the glossary, which every linkage uses."""
