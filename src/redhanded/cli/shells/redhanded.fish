# In ~/.config/fish/config.fish: redhanded completion fish | source
function __redhanded_has_names
    set -l program (commandline -opc)[1]
    set program (string replace -r '^~/' "$HOME/" -- $program)
    command -q $program; or return
    set -g __redhanded_names ($program __complete "$(commandline -pc)" 2>/dev/null)
    set -q __redhanded_names[1]
end
complete -c redhanded -e
complete -c redhanded -n __redhanded_has_names -f -a '$__redhanded_names'
