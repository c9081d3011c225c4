package haizea.tools.operator;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.server.Backups;
import haizea.server.access.TokenBackup;
import haizea.server.store.StoreException;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-restore}. */
public final class RestoreCommand implements Command {
    @Override
    public String synopsis() {
        return "[-c FILE] [--replace-tokens] FOLDER";
    }

    @Override
    public String purpose() {
        return "Puts a backup in the place of a stopped server's store. The store that it replaces is kept beside it.";
    }

    @Override
    public Flags flags() {
        return ConfigurationFlag.flags()
                .toggle(
                        null,
                        "replace-tokens",
                        "Use the backup's tokens, less the revoked ones, even if the server has a token file.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        if (line.getArgList().size() != 1) {
            throw new InputException("give one folder that haizea-backup has made; see --help");
        }
        Backups backups = new Backups(ConfigurationFlag.orDefaults(line, console));
        Path backup = Values.path(line.getArgList().get(0));
        try {
            Backups.Restored restored = backups.restore(backup, line.hasOption("replace-tokens"));
            console.out()
                    .println("Restored " + backups.store() + " from a backup of "
                            + BackupCommand.describe(restored.contents()) + ".");
            restored.replaced()
                    .ifPresent(old -> console.out().println("The store that it replaces is in " + old + "."));
            if (restored.tokens() == TokenBackup.Result.KEPT) {
                console.out()
                        .println("The server's token file is unchanged. To use the backup's, add --replace-tokens.");
            } else if (restored.tokens() == TokenBackup.Result.FROM_REPLACED_STORE) {
                console.out()
                        .println(
                                "The token file was missing, so it was made from the tokens in the store that was replaced.");
            }
        } catch (IOException e) {
            throw StoreException.cannot("restore it to " + backups.store(), backup, e);
        }
        return 0;
    }
}
