@echo off
rem Starts NPP Console on Windows. The first time, it installs it from the folder "wheels".
setlocal
set "python=%~dp0env\Scripts\python.exe"

rem An environment that was copied from another computer may not work here, and is then made again.
rem With -P, no file in the current folder can stand in for a library.
"%python%" -P -c "import npp_console" 2>nul && goto start
>&2 echo Installing NPP Console. This takes a few minutes, once.
py -3.14 -m venv --clear "%~dp0env" || goto failed
"%python%" -m pip install --quiet --no-index --find-links "%~dp0wheels" npp-console || goto failed

:start
"%python%" -P -m npp_console %* && exit /b 0
set status=%errorlevel%
rem After a double-click, the message would vanish with the window.
if "%~1"=="" pause
exit /b %status%

:failed
echo The installation failed. It needs Python 3.14, the system that made "wheels",
echo and to write in "%~dp0".
pause
exit /b 1
