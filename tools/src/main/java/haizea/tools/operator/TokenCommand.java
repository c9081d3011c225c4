package haizea.tools.operator;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.AccessSetup;
import haizea.server.access.Caller;
import haizea.server.access.TokenFile;
import haizea.server.access.TokenRequirement;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-token}. */
public final class TokenCommand implements Command {
    @Override
    public String synopsis() {
        return "(create USER [--role admin] | list | revoke ID | revoke USER) [-c FILE]";
    }

    @Override
    public String purpose() {
        return "Manages the tokens of a server on this machine. A running server follows at once.";
    }

    @Override
    public Flags flags() {
        return ConfigurationFlag.flags()
                .value("r", "role", "ROLE", "user (the default) changes only their own leases; admin changes any.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        TokenRequirement requirement = AccessSetup.tokenRequirement(ConfigurationFlag.orDefaults(line, console));
        TokenFile tokens = requirement.tokens();
        List<String> words = line.getArgList();
        try {
            switch (words.isEmpty() ? "" : words.get(0) + "/" + (words.size() - 1)) {
                case "create/1" ->
                    create(
                            requirement,
                            new Caller(
                                    TokenFile.checkedUser(words.get(1)),
                                    Flags.read(line, "role", "user", TokenCommand::isAdmin)),
                            console);
                case "list/0" -> list(requirement, console);
                case "revoke/1" -> revoke(requirement, words.get(1), console);
                default -> throw new InputException("expected " + synopsis());
            }
        } catch (IOException e) {
            throw InputException.cannot("use the token file", tokens.path(), e);
        }
        return 0;
    }

    private static boolean isAdmin(String role) {
        if (!role.equalsIgnoreCase("admin") && !role.equalsIgnoreCase("user")) {
            throw new IllegalArgumentException("expected user or admin");
        }
        return role.equalsIgnoreCase("admin");
    }

    /** Only the secret goes to standard output, for scripts. */
    private static void create(TokenRequirement requirement, Caller caller, Console console) throws IOException {
        TokenFile tokens = requirement.tokens();
        if (!tokens.exists()) {
            Path saved = tokens.begin(Values.path(TokenFile.OWN_TOKEN));
            console.err()
                    .println("From now on every request needs a token. An admin token for you is in " + saved + ".");
        }
        requirement.remember();
        console.out().println(tokens.create(caller));
        console.err()
                .println(
                        "The token for " + caller.user() + " is shown only now; " + tokens.path() + " holds its hash.");
    }

    private static void list(TokenRequirement requirement, Console console) throws IOException {
        Table table = new Table("ID", "User", "Role", "Created");
        Set<String> revoked = requirement.revocations().read();
        requirement.tokens().read().stream()
                .filter(entry -> !revoked.contains(entry.hash()))
                .forEach(entry -> table.add(entry.id(), entry.caller().user(), entry.role(), entry.created()));
        table.print(console.out());
    }

    private static void revoke(TokenRequirement requirement, String idOrUser, Console console) throws IOException {
        TokenFile tokens = requirement.tokens();
        int count = tokens.revoke(idOrUser, requirement.revocations());
        if (count == 0) {
            throw new InputException(tokens.path() + " has no token with the id or user " + Words.quote(idOrUser));
        }
        console.out().println("Revoked " + Words.count(count, "token") + ".");
    }
}
