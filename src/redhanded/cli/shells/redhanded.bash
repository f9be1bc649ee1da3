# In ~/.bashrc: eval "$(redhanded completion bash)"
_redhanded() {
    local line=${COMP_LINE:0:COMP_POINT} name
    local word=${line##*[[:space:]]}
    # Bash replaces only $2, which is what follows the word's last : or =
    local kept=${word%"$2"}
    COMPREPLY=()
    while IFS= read -r name; do
        COMPREPLY+=("${name#"$kept"}")
    done < <("${1/#\~/$HOME}" __complete "$line" 2>/dev/null)
    if [[ ${COMPREPLY[0]-} == *: ]]; then
        compopt -o nospace 2>/dev/null
    fi
}
complete -o default -F _redhanded redhanded
