// The commands. Each takes the arguments after its name, which end in NULL, and returns the exit status.
#ifndef GPULINT_CLI_COMMANDS_H
#define GPULINT_CLI_COMMANDS_H

// What runs when no command is named.
int check_command(char *const *arguments);
int confirm_command(char *const *arguments);
int explain_command(char *const *arguments);
int server_command(char *const *arguments);

#endif
