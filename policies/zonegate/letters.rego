package zonegate.letters

# METADATA
# description: |
#   Puts a path of data.site in lower case, just as the guards do with a target.
#   JavaScript has other lower cases for some letters, such as Σ and İ.
# entrypoint: true
lowered := lower(input.text)
