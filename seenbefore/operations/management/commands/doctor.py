from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from seenbefore.operations import doctor


class Command(BaseCommand):
    help = "Check the installation and say what to do. Changes nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("checks", nargs="*", help=f"any of {', '.join(doctor.CHECKS)} (default: all)")

    def handle(self, *, checks: list[str], **_: Any) -> None:
        if unknown := [name for name in checks if name not in doctor.CHECKS]:
            raise CommandError(f"There is no check {unknown[0]}. Choose from {', '.join(doctor.CHECKS)}.")
        failed = set()
        for name in checks or doctor.CHECKS:
            for result in doctor.run(name):
                self.stdout.write(f"{self._mark(result)}  {name:<10} {result.found}")
                if result.advice:
                    self.stdout.write(f"{'':<17}{result.advice}")
                if result.failed:
                    failed.add(name)
        if failed:
            raise CommandError(f"Needs attention: {', '.join(sorted(failed))}.")

    def _mark(self, result: doctor.Result) -> str:
        if result.failed:
            return self.style.ERROR("FAIL")
        return self.style.WARNING("note") if result.advice else self.style.SUCCESS("ok  ")
