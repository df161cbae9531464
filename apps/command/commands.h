/* The subcommands of `attune`. Each gets the arguments from its own name on, and returns the exit status. */
#pragma once

int info_command(int argc, char **argv);
int kmeans_command(int argc, char **argv);
int predict_command(int argc, char **argv);
int scan_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int explain_command(int argc, char **argv);
int check_command(int argc, char **argv);
int env_command(int argc, char **argv);
int run_command(int argc, char **argv);

/* Where the libblas.so.3 that this program loaded lies, and the folder that holds every build. The caller frees them.
 */
char *library_folder(void);
char *install_folder(void);

/* Makes a new file, and returns it open. The caller frees the path. */
int open_temporary(char **path);
