"""A tool that starts while a generator is running gets every event from then on."""

from tests.support.commands import genmirror_run, python


def test_a_debugger_can_start_in_hot_code():
    program = """
        import sys
        lines = []
        def trace(frame, event, arg):
            lines.append(frame.f_lineno - frame.f_code.co_firstlineno)
            return trace
        def start(n):
            if n == 999:
                sys._getframe(1).f_trace = trace
                sys.settrace(trace)
        def g():
            for n in range(1000):
                start(n)
                n += 1
                yield n
        print(sum(g()), lines[:2])
    """
    assert genmirror_run("-c", program).stdout == "500500 [3, 4]\n"


def test_a_tool_can_ask_for_local_events_in_hot_code():
    program = """
        import sys
        tools = sys.monitoring
        tools.use_tool_id(2, "test")
        tools.register_callback(2, tools.events.LINE, lambda code, line: print(line))
        def g():
            for n in range(1000):
                start(n)
                n += 1
            yield
        def start(n):
            if n == 998:
                tools.set_local_events(2, g.__code__, tools.events.LINE)
        next(g())
    """
    assert genmirror_run("-c", program) == python("-c", program)


def test_a_tool_can_start_in_a_property():
    program = """
        import sys
        lines = []
        def trace(frame, event, arg):
            lines.append(frame.f_lineno - frame.f_code.co_firstlineno)
        class Start:
            @property
            def real(self):
                sys._getframe(1).f_trace = trace
                sys.settrace(trace)
        def g(items):
            for item in items:
                item.real
                del item
            yield
        next(g([0] * 999 + [Start()]))
        print(lines)
    """
    assert genmirror_run("-c", program) == python("-c", program)
