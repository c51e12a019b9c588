from support import write_logs
from terminal_user import in_event_loop, terminal_on
from verdict_logs import steps, traceback, workerlogs


@in_event_loop
async def test_jobs_are_listed_filtered_opened_and_left(tmp_path):
    endings = {"alpha": traceback("ValueError: bad batch"), "beta": traceback("KeyError: 'lr'"), "gamma": ""}
    for name, ending in endings.items():
        write_logs(tmp_path, workerlogs(steps(), steps() + ending, folder=f"{name}/log"))
    async with terminal_on(tmp_path) as user:
        await user.sees("3 jobs: 2 failed", "alpha", "beta", "gamma")
        await user.type("/keyerror\n")
        await user.sees("beta", but_not="alpha")
        await user.press("enter")
        await user.sees("1 Log", "Traceback", "KeyError: 'lr'")
        await user.press("escape")
        await user.sees("3 jobs")
        await user.press("escape", "right", "r")
        await user.sees("Job↓", "alpha")
        assert user.text.index("gamma") < user.text.index("alpha")
