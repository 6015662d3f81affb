"""`slopewise install-launcher`."""

import click


@click.command("install-launcher")
@click.option("--remove", is_flag=True, help="Take the entry out again.")
def install_launcher(remove: bool) -> None:
    """Add Slopewise to your applications menu."""
    from .. import launcher

    click.echo(launcher.remove_launcher() if remove else launcher.install_launcher())
