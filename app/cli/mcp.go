package cli

import (
	"context"
	"net"
	"path/filepath"

	"github.com/spf13/cobra"

	"belay/backend/agent/mcp"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/platform/login"
	"belay/backend/platform/settings"
	"belay/backend/platform/socket"
	"belay/backend/workspace"
)

func mcpCommand(dir *folder) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Speak MCP on standard input and output, as a bridge to the running window",
		Args:  cobra.NoArgs,
	}
	readOnly := cmd.Flags().Bool("read-only", false, "serve the read tools for this repository, with no window")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		here, _ := filepath.Abs(dir.resolve(".")) // with no folder, the window's repository is served
		stdio := mcp.Stdio{In: cmd.InOrStdin(), Out: cmd.OutOrStdout(), Version: version, Folder: git.Path(here)}
		if *readOnly {
			login.Start() // its client may have come from a desktop launcher
			serve := dir.inWorkspace(func(ctx context.Context, space *workspace.Workspace, _ []string) error {
				return serveReadOnly(ctx, stdio, space)
			})
			return serve(cmd, args)
		}
		ctx, stop := untilInterrupted()
		defer stop()
		return failure(mcp.Bridge(ctx, stdio, dialWindow))
	}
	return cmd
}

func dialWindow(ctx context.Context) (net.Conn, error) {
	dir, err := settings.SocketDir()
	if err != nil {
		return nil, err
	}
	return socket.Dial(ctx, dir, mcp.ServiceName)
}

func serveReadOnly(ctx context.Context, stdio mcp.Stdio, space *workspace.Workspace) error {
	if _, err := workspace.LoadAgentRules(); err != nil {
		return err
	}
	var directory tools.Directory
	directory.Open(space.ClientHosts())
	return mcp.ServeReadOnly(ctx, stdio, &directory, workspace.LoadAgentRules)
}
