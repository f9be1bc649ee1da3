#compdef redhanded
# In ~/.zshrc, after compinit: eval "$(redhanded completion zsh)"
_redhanded() {
    local -a names
    names=(${(f)"$(${~${(Q)words[1]}} __complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
    if (( $#names )); then
        compadd -S '' -- ${(M)names:#*:}
        compadd -- ${names:#*:}
        return 0
    fi
    compset -P '*[:=]'
    _files
}
if [[ $funcstack[1] == _redhanded ]]; then
    _redhanded "$@"  # saved as a file on $fpath
else
    compdef _redhanded redhanded
fi
